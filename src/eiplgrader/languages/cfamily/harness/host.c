/* Runs a program's tests. Its library is loaded anew for each, which resets its variables.
 *
 * The input is [size parameter, row sizes parameter, is a returned pointer one value?, is it text?]
 * and then a list of [in-place mode, result_length, length of the first array, its rows' lengths,
 * arguments].
 */
#include "internal.h"

#include <dlfcn.h>
#include <errno.h>
#include <malloc.h>
#include <pthread.h>
#include <unistd.h>

enum { RESULTS = 3, SPARE_AFTER_AN_ARGUMENT = 1 << 16, THREAD_STACK = 8 << 20 };
enum { MOST_LEAKED = 64 << 20 };

typedef struct {
    void *place;
    const Shape *shape;
} Argument;

static long size_at, row_sizes_at;
static bool points_to_one, points_to_text;
static struct {
    long mode, result_length, given, taken;
    Extent first_array;
    Argument first, size, row_sizes;
    bool has_result, length_is_spent;
} call;

/* Memory that is read before it is set must not depend on the tests that ran before. */
void *malloc(size_t bytes) { return calloc(1, bytes); }

static long heap_bytes(void) {
    struct mallinfo heap = mallinfo();
    return (long)heap.uordblks + heap.hblkhd;
}

/* The C++ host replaces these, to report exceptions and to decode its symbols. */
__attribute__((weak)) void eiplgrader_guard(void (*run)(void)) { run(); }
__attribute__((weak)) const char *eiplgrader_readable(const char *symbol) { return symbol; }

void eiplgrader_fail(const char *status, const char *details) {
    report = fdopen(RESULTS, "w");
    fprintf(report, "[\"%s\",", status);
    eiplgrader_put_text(details, strlen(details));
    eiplgrader_put("]\n");
    fflush(report);
    _exit(0);
}

void eiplgrader_mismatch(void) {
    char details[80];
    sprintf(details, "argument %ld does not fit the type that the function takes", call.taken);
    eiplgrader_fail("mismatch", details);
}

void eiplgrader_no_return(void) {
    eiplgrader_fail("error", "the function ended without returning a value");
}

static long take_optional(void) {
    return *input == 'n' ? (eiplgrader_take('n'), NO_LENGTH) : eiplgrader_take('i');
}

void *eiplgrader_argument(const Shape *shape) {
    long index = call.taken++;
    Argument argument = {allocate(shape->size), shape};
    if (index == 0) call.first = argument;
    if (index == size_at) call.size = argument;
    if (index == row_sizes_at) call.row_sizes = argument;
    bool is_absent = index >= call.given, is_output = index == size_at || index == row_sizes_at;
    if (is_absent || (is_output && (*input == 'n' || !strncmp(input, "l0 ", 3)))) {
        if (!is_absent) eiplgrader_take(*input);
        if (shape->kind == EIPLGRADER_POINTER) *(void **)argument.place = allocate(sizeof(Bits));
    } else {
        long item_size = shape->kind == EIPLGRADER_POINTER ? shape->item->size : 0;
        spare_bytes = SPARE_AFTER_AN_ARGUMENT + (call.result_length + 1) * item_size;
        eiplgrader_read(argument.place, shape);
    }
    return argument.place;
}

static Extent extent_of_result(const Shape *shape) {
    Extent extent = call.first_array;
    if (shape->kind == EIPLGRADER_ARRAY) return (Extent){NO_LENGTH, 0, NULL};
    if (shape->kind != EIPLGRADER_POINTER) return extent;
    call.length_is_spent = true;
    if (shape->item->kind == EIPLGRADER_CHAR) {
        extent.length = call.result_length;
    } else if (points_to_text && shape->item->size == 1 && !call.size.place) {
        extent.length = C_STRING;
    } else if (call.size.place) {
        Argument size = call.size;
        if (size.shape->kind == EIPLGRADER_POINTER)
            size = (Argument){*(void **)size.place, size.shape->item};
        extent.length = integer_at(size.place, size.shape);
        if (extent.length < 0) extent.length = NO_LENGTH;
    } else if (call.result_length != NO_LENGTH) {
        extent.length = call.result_length;
    } else if (points_to_one) {
        extent.length = ONE_VALUE;
    }
    if (call.row_sizes.place)
        extent = (Extent){extent.length, NO_LENGTH, **(int ***)call.row_sizes.place};
    return extent;
}

void eiplgrader_result(const void *place, const Shape *shape) {
    if (call.mode == 1) return;
    call.has_result = true;
    write_within(place, shape, extent_of_result(shape));
}

void eiplgrader_finish(void) {
    eiplgrader_put(call.has_result ? "," : "null,");
    if (call.mode == 0) return eiplgrader_put("null");
    const Shape *shape = call.first.shape;
    Extent extent = call.first_array;
    if (shape->kind == EIPLGRADER_POINTER || shape->kind == EIPLGRADER_ARRAY) {
        bool is_pointer = shape->kind == EIPLGRADER_POINTER;
        long length =
            length_as_given(is_pointer ? *(void **)call.first.place : call.first.place, shape);
        if (length != NO_LENGTH || shape->item->kind == EIPLGRADER_CHAR) extent.length = length;
        if (call.result_length != NO_LENGTH && !call.length_is_spent)
            extent.length = call.result_length;
    }
    write_within(call.first.place, shape, extent);
}

static void begin_call(void) {
    memset(&call, 0, sizeof call);
    eiplgrader_take('l');
    call.mode = eiplgrader_take('i');
    call.result_length = take_optional();
    long length = take_optional(), rows = eiplgrader_take('l');
    int *row_lengths = allocate((rows + 1) * sizeof(int));
    for (long i = 0; i < rows; i++) row_lengths[i] = eiplgrader_take('i');
    call.first_array = (Extent){length, rows, row_lengths};
    call.given = eiplgrader_take('l');
    forget_lengths();
    static char no_words[1];
    strtok(no_words, "");
    srand(1);
    errno = 0;
}

static const char *library_path;
static void *library;

static void load_and_call(void) {
    library = dlopen(library_path, RTLD_NOW);
    if (!library) {
        /* The loader does the linker's work of finding what is declared but never defined. */
        char details[500], *why = strstr(dlerror(), "undefined symbol: ");
        if (!why) eiplgrader_fail("error", "the program's variables do not fit in memory");
        const char *name = eiplgrader_readable(strrchr(why, ' ') + 1);
        snprintf(details, sizeof details, "undefined symbol: %s", name);
        eiplgrader_fail("compile", details);
    }
    ((void (*)(void))dlsym(library, "eiplgrader_call"))();
}

static void run_call(void) {
    char *line;
    size_t size;
    /* In memory until it is whole, as writing a result can crash. */
    report = open_memstream(&line, &size);
    begin_call();
    eiplgrader_put("[\"ok\",");
    eiplgrader_guard(load_and_call);
    eiplgrader_put("]\n");
    if (fclose(report)) eiplgrader_fail("error", "out of memory");
    for (ssize_t sent = 0, part; (size_t)sent < size; sent += part) {
        if ((part = write(RESULTS, line + sent, size - sent)) < 0) _exit(1);
    }
    free(line);
}

static void read_input(void) {
    char block[1 << 16];
    size_t size;
    FILE *whole = open_memstream(&input, &size);
    for (ssize_t part; (part = read(0, block, sizeof block)) > 0;) fwrite(block, 1, part, whole);
    fclose(whole);
}

int main(int count, char **arguments) {
    (void)count;
    library_path = arguments[1];
    /* Otherwise each thread would claim a stack as large as the one for deep recursion. */
    pthread_attr_t thread;
    pthread_attr_init(&thread);
    pthread_attr_setstacksize(&thread, THREAD_STACK);
    pthread_setattr_default_np(&thread);

    read_input();
    eiplgrader_take('l');
    size_at = take_optional();
    row_sizes_at = take_optional();
    points_to_one = take_bool();
    points_to_text = take_bool();
    long most_bytes = heap_bytes() + MOST_LEAKED;
    for (long left = eiplgrader_take('l'); left > 0; left--) {
        run_call();
        /* If much memory or the library will not go, the remaining tests get a new process. */
        if (left == 1 || heap_bytes() > most_bytes) break;
        if (dlclose(library) || dlopen(library_path, RTLD_NOW | RTLD_NOLOAD)) break;
    }
    _exit(0);
}
