/* Has the compiler describe a type to the host, through any typedef or macro. */
#include "host.h"

#define EIPLGRADER_ANY(type) (*(type *)0)
#define EIPLGRADER_POINTS(x) (__builtin_classify_type(x) == __builtin_classify_type((char *)0))
#define EIPLGRADER_HAS_ITEMS(x) \
    _Generic((x), void *: 0, const void *: 0, default: EIPLGRADER_POINTS(x))
#define EIPLGRADER_ITEM(type)                                                    \
    __typeof__(*__builtin_choose_expr(EIPLGRADER_HAS_ITEMS(EIPLGRADER_ANY(type)), \
                                      EIPLGRADER_ANY(type), (eiplgrader_shape *)0))

#define EIPLGRADER_KIND(x)                                                                       \
    _Generic((x), _Bool: EIPLGRADER_BOOL, char: EIPLGRADER_CHAR,                                 \
        signed char: EIPLGRADER_SIGNED, unsigned char: EIPLGRADER_UNSIGNED,                      \
        short: EIPLGRADER_SIGNED, unsigned short: EIPLGRADER_UNSIGNED,                           \
        signed: EIPLGRADER_SIGNED, unsigned: EIPLGRADER_UNSIGNED,                                \
        long: EIPLGRADER_SIGNED, unsigned long: EIPLGRADER_UNSIGNED,                             \
        long long: EIPLGRADER_SIGNED, unsigned long long: EIPLGRADER_UNSIGNED,                   \
        __int128: EIPLGRADER_SIGNED, unsigned __int128: EIPLGRADER_UNSIGNED,                     \
        float: EIPLGRADER_REAL, double: EIPLGRADER_REAL, long double: EIPLGRADER_REAL,           \
        default: !EIPLGRADER_POINTS(x) ? EIPLGRADER_UNKNOWN                                      \
            : __builtin_types_compatible_p(__typeof__(x), __typeof__((void)0, x))                \
                ? EIPLGRADER_POINTER : EIPLGRADER_ARRAY)

#define EIPLGRADER_LEVEL(type, item) {EIPLGRADER_KIND(EIPLGRADER_ANY(type)), sizeof(type), item}

/* Declares name_shape, for a type of up to three pointers or dimensions. */
#define EIPLGRADER_SHAPE(name, ...)                                                            \
    typedef __typeof__(__VA_ARGS__) name##_0;                                                  \
    typedef EIPLGRADER_ITEM(name##_0) name##_1;                                                \
    typedef EIPLGRADER_ITEM(name##_1) name##_2;                                                \
    typedef EIPLGRADER_ITEM(name##_2) name##_3;                                                \
    eiplgrader_shape name##_shape[5] = {                                                       \
        EIPLGRADER_LEVEL(name##_0, name##_shape + 1),                                          \
        EIPLGRADER_LEVEL(name##_1, name##_shape + 2),                                          \
        EIPLGRADER_LEVEL(name##_2, name##_shape + 3),                                          \
        EIPLGRADER_LEVEL(name##_3, name##_shape + 4)}

#define EIPLGRADER_ARGUMENT(name, ...)   \
    EIPLGRADER_SHAPE(name, __VA_ARGS__); \
    name##_0 *name = eiplgrader_argument(name##_shape)

#define EIPLGRADER_RESULT(...)                               \
    __auto_type eiplgrader_value = __VA_ARGS__;              \
    EIPLGRADER_SHAPE(eiplgrader_returned, eiplgrader_value); \
    eiplgrader_result(&eiplgrader_value, eiplgrader_returned_shape)
