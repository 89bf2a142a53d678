/* What the host offers to the code that calls a program's function. */
#ifndef EIPLGRADER_HOST_H
#define EIPLGRADER_HOST_H

#ifdef __cplusplus
extern "C" {
#endif

enum eiplgrader_kind {
    EIPLGRADER_UNKNOWN,
    EIPLGRADER_BOOL,
    EIPLGRADER_CHAR,
    EIPLGRADER_SIGNED,
    EIPLGRADER_UNSIGNED,
    EIPLGRADER_REAL,
    EIPLGRADER_POINTER,
    EIPLGRADER_ARRAY,
    EIPLGRADER_OBJECT
};

/* After an array of numbers comes junk, so that reading past its end does not look right. */
enum { EIPLGRADER_JUNK = 0x56, EIPLGRADER_JUNK_BYTES = 64 };

/* A type, as the compiler sees it. */
typedef struct eiplgrader_shape {
    enum eiplgrader_kind kind;
    __SIZE_TYPE__ size;
    const struct eiplgrader_shape *item; /* of a pointer or an array */
    void (*construct)(void *);           /* an object, from the input */
    void (*describe)(const void *);      /* an object, in the report */
} eiplgrader_shape;

/* A call takes each argument, gives its result if it has one, and finishes. */
void *eiplgrader_argument(const eiplgrader_shape *);
void eiplgrader_result(const void *, const eiplgrader_shape *);
void eiplgrader_finish(void);

/* These report and end the process. */
void eiplgrader_fail(const char *status, const char *details) __attribute__((noreturn));
void eiplgrader_mismatch(void) __attribute__((noreturn));
void eiplgrader_no_return(void) __attribute__((noreturn));

char eiplgrader_peek(void);
long eiplgrader_take(char tag); /* gives a list's or a map's length */
const char *eiplgrader_take_text(long *length);
void eiplgrader_read(void *, const eiplgrader_shape *);

void eiplgrader_put(const char *json);
void eiplgrader_put_text(const char *, long length);
void eiplgrader_write(const void *, const eiplgrader_shape *);

#ifdef __cplusplus
}
#endif
#endif
