/* Values into JSON, each by its real type. */
#include "internal.h"

#include <math.h>
#include <stdint.h>

FILE *report;

void eiplgrader_put(const char *json) { fputs(json, report); }

void eiplgrader_put_text(const char *text, long length) {
    putc('"', report);
    for (long i = 0; i < length; i++) {
        unsigned char byte = text[i];
        if (byte < ' ' || byte == '"' || byte == '\\') fprintf(report, "\\u%04x", byte);
        else putc(byte, report);
    }
    putc('"', report);
}

Bits integer_at(const void *place, const Shape *shape) {
    bool is_signed = shape->kind == EIPLGRADER_SIGNED;
    switch (shape->size) {
    case 1: return is_signed ? (Bits) * (const int8_t *)place : *(const uint8_t *)place;
    case 2: return is_signed ? (Bits) * (const int16_t *)place : *(const uint16_t *)place;
    case 4: return is_signed ? (Bits) * (const int32_t *)place : *(const uint32_t *)place;
    case 8: return is_signed ? (Bits) * (const int64_t *)place : *(const uint64_t *)place;
    default: return *(const Bits *)place;
    }
}

static void write_integer(const void *place, const Shape *shape) {
    Bits value = integer_at(place, shape);
    bool negative = shape->kind == EIPLGRADER_SIGNED && (__int128)value < 0;
    char digits[48] = "", *first = digits + sizeof digits - 1;
    if (negative) value = -value;
    do *--first = '0' + value % 10;
    while (value /= 10);
    if (negative) *--first = '-';
    eiplgrader_put(first);
}

static void write_real(const void *place, const Shape *shape) {
    bool narrow = shape->size == sizeof(float);
    double value = narrow                          ? *(const float *)place
                   : shape->size == sizeof(double) ? *(const double *)place
                                                   : (double)*(const long double *)place;
    if (narrow) eiplgrader_put("{\"f32\":");
    if (isnan(value)) eiplgrader_put("NaN");
    else if (isinf(value)) eiplgrader_put(value < 0 ? "-Infinity" : "Infinity");
    else fprintf(report, "%.16e", value);
    if (narrow) eiplgrader_put("}");
}

/* A row that the function was given keeps its length, wherever it has moved. */
static Extent extent_of_row(const void *place, const Shape *row, long index, Extent whole) {
    Extent extent = {NO_LENGTH, 0, NULL};
    if (row->kind != EIPLGRADER_POINTER && row->kind != EIPLGRADER_ARRAY) return extent;
    if (row->item->kind == EIPLGRADER_CHAR) return extent;
    bool is_pointer = row->kind == EIPLGRADER_POINTER;
    bool is_stated = whole.row_lengths && whole.row_count == NO_LENGTH;
    if (is_stated) extent.length = whole.row_lengths[index];
    else extent.length = length_as_given(is_pointer ? *(void *const *)place : place, row);
    if (extent.length == NO_LENGTH && is_pointer && whole.row_count > 0)
        extent.length = whole.row_lengths[index < whole.row_count ? index : 0];
    return extent;
}

static void write_array(const void *place, const Shape *shape, Extent extent) {
    const Shape *item = shape->item;
    bool is_pointer = shape->kind == EIPLGRADER_POINTER;
    const char *array = is_pointer ? *(char *const *)place : place;
    long length = extent.length;
    if (!array) {
        eiplgrader_put(length == 0 && item->kind != EIPLGRADER_CHAR ? "[]" : "null");
    } else if (item->kind == EIPLGRADER_CHAR || length == C_STRING) {
        if (length < 0) length = is_pointer ? strlen(array) : shape->size;
        eiplgrader_put_text(array, strnlen(array, length));
    } else if (length == ONE_VALUE) {
        eiplgrader_write(array, item);
    } else if (length < 0 && is_pointer) {
        eiplgrader_put("{\"opaque\":\"a pointer\"}");
    } else {
        if (length < 0) length = shape->size / item->size;
        eiplgrader_put("[");
        for (long i = 0; i < length; i++, array += item->size) {
            if (i) eiplgrader_put(",");
            write_within(array, item, extent_of_row(array, item, i, extent));
        }
        eiplgrader_put("]");
    }
}

void write_within(const void *place, const Shape *shape, Extent extent) {
    switch (shape->kind) {
    case EIPLGRADER_BOOL: eiplgrader_put(*(const char *)place ? "true" : "false"); break;
    case EIPLGRADER_CHAR: eiplgrader_put_text(place, 1); break;
    case EIPLGRADER_SIGNED:
    case EIPLGRADER_UNSIGNED: write_integer(place, shape); break;
    case EIPLGRADER_REAL: write_real(place, shape); break;
    case EIPLGRADER_POINTER:
    case EIPLGRADER_ARRAY: write_array(place, shape, extent); break;
    case EIPLGRADER_OBJECT: shape->describe(place); break;
    case EIPLGRADER_UNKNOWN: eiplgrader_put("{\"opaque\":\"a struct\"}"); break;
    }
}

void eiplgrader_write(const void *place, const Shape *shape) {
    Extent unknown = {NO_LENGTH, 0, NULL};
    write_within(place, shape, extent_of_row(place, shape, 0, unknown));
}
