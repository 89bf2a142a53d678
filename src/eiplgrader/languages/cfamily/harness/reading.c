/* Tokens into values of the function's own types. */
#include "internal.h"

#include <search.h>

enum { SPARE_IN_A_ROW = 256 };

typedef struct {
    const void *array;
    const Shape *shape;
    long length;
} Given;

char *input;
size_t spare_bytes; /* after the next array, which the function may use as its output */
static void *given_arrays;

void *allocate(size_t bytes) {
    void *memory = calloc(1, bytes);
    if (!memory) eiplgrader_fail("error", "out of memory");
    return memory;
}

static int by_address(const void *one, const void *other) {
    const Given *a = one, *b = other;
    if (a->array != b->array) return a->array < b->array ? -1 : 1;
    return (a->shape->item->kind > b->shape->item->kind) -
           (a->shape->item->kind < b->shape->item->kind);
}

static void remember(const void *array, const Shape *shape, long length) {
    Given *given = allocate(sizeof *given);
    *given = (Given){array, shape, length};
    tsearch(given, &given_arrays, by_address);
}

long length_as_given(const void *array, const Shape *shape) {
    Given **found = tfind(&(Given){array, shape, 0}, &given_arrays, by_address);
    return found ? (*found)->length : NO_LENGTH;
}

void forget_lengths(void) {
    tdestroy(given_arrays, free);
    given_arrays = NULL;
}

char eiplgrader_peek(void) { return *input; }

long eiplgrader_take(char tag) {
    if (*input != tag) eiplgrader_mismatch();
    long number = strchr("ntf", tag) ? 0 : strtol(input + 1, NULL, 10);
    while (*input++ != ' ') {}
    return number;
}

const char *eiplgrader_take_text(long *length) {
    *length = eiplgrader_take('s');
    const char *text = input;
    input += *length + 1;
    return text;
}

bool take_bool(void) {
    bool value = *input == 't';
    eiplgrader_take(value ? 't' : 'f');
    return value;
}

static void read_integer(void *place, const Shape *shape) {
    const char *digit = input + 1;
    eiplgrader_take('i');
    bool negative = *digit == '-', is_signed = shape->kind == EIPLGRADER_SIGNED;
    Bits highest = ~(Bits)0 >> (128 - 8 * shape->size + is_signed), size = 0;
    for (digit += negative; *digit != ' '; digit++) {
        if (__builtin_mul_overflow(size, 10, &size) ||
            __builtin_add_overflow(size, *digit - '0', &size))
            eiplgrader_mismatch();
    }
    if (negative ? !is_signed || size - 1 > highest : size > highest) eiplgrader_mismatch();
    Bits value = negative ? -size : size;
    bool big_endian = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__;
    memcpy(place, (char *)&value + big_endian * (sizeof value - shape->size), shape->size);
}

static void read_real(void *place, const Shape *shape) {
    const char *number = input + 1;
    eiplgrader_take(*input == 'i' ? 'i' : 'd');
    if (shape->size == sizeof(float)) *(float *)place = strtod(number, NULL);
    else if (shape->size == sizeof(double)) *(double *)place = strtod(number, NULL);
    else *(long double *)place = strtold(number, NULL);
}

/* The room for an array's items: its own if it has a fixed size, or else new memory. */
static char *room_for(void *place, const Shape *shape, size_t bytes) {
    size_t spare = spare_bytes;
    spare_bytes = SPARE_IN_A_ROW;
    if (shape->kind == EIPLGRADER_POINTER) return *(char **)place = allocate(2 * bytes + spare);
    if (bytes > shape->size) eiplgrader_mismatch();
    return place;
}

static void read_array(void *place, const Shape *shape) {
    const Shape *item = shape->item;
    bool is_pointer = shape->kind == EIPLGRADER_POINTER;
    bool of_numbers = item->kind >= EIPLGRADER_SIGNED && item->kind <= EIPLGRADER_REAL;
    bool of_bytes = item->kind == EIPLGRADER_CHAR || (of_numbers && item->size == 1);
    long length;
    if (is_pointer && *input == 'n') {
        eiplgrader_take('n');
        *(void **)place = NULL;
    } else if (*input == 's' && of_bytes) {
        const char *text = eiplgrader_take_text(&length);
        char *array = memcpy(room_for(place, shape, length), text, length);
        if (of_numbers) remember(array, shape, C_STRING);
    } else {
        bool is_one = is_pointer && *input != 'l' && item->kind != EIPLGRADER_POINTER;
        length = is_one ? 1 : eiplgrader_take('l');
        char *array = room_for(place, shape, length * item->size);
        if (is_pointer && of_numbers)
            memset(array + length * item->size, EIPLGRADER_JUNK, EIPLGRADER_JUNK_BYTES);
        for (long i = 0; i < length; i++) eiplgrader_read(array + i * item->size, item);
        remember(array, shape, is_one ? ONE_VALUE : length);
    }
}

void eiplgrader_read(void *place, const Shape *shape) {
    long length;
    switch (shape->kind) {
    case EIPLGRADER_BOOL: *(bool *)place = take_bool(); break;
    case EIPLGRADER_CHAR:
        *(char *)place = *eiplgrader_take_text(&length);
        if (length != 1) eiplgrader_mismatch();
        break;
    case EIPLGRADER_SIGNED:
    case EIPLGRADER_UNSIGNED: read_integer(place, shape); break;
    case EIPLGRADER_REAL: read_real(place, shape); break;
    case EIPLGRADER_POINTER:
    case EIPLGRADER_ARRAY: read_array(place, shape); break;
    case EIPLGRADER_OBJECT: shape->construct(place); break;
    case EIPLGRADER_UNKNOWN: eiplgrader_mismatch();
    }
}
