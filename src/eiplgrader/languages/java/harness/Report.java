package eiplgrader;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.*;
import java.util.stream.BaseStream;

/** Writes values as JSON in ASCII, each by its own type. */
final class Report {
    private static final int DEEPEST = 1000; // reached only by a value that holds itself
    private static final int LONGEST_DECIMAL_BITS = 2000;

    private final StringBuilder json = new StringBuilder();
    private int depth;

    static String of(Object... parts) throws ReflectiveOperationException {
        Report report = new Report();
        report.write(parts);
        return report.json.toString();
    }

    private void write(Object value) throws ReflectiveOperationException {
        if (++depth > DEEPEST) throw new IllegalStateException("the result holds itself");
        if (value == null || value instanceof Boolean) json.append(value);
        else if (value instanceof Number number) writeNumber(number);
        else if (value instanceof CharSequence || value instanceof Character) quote(value.toString());
        else if (value.getClass().isArray()) writeArray(value);
        else if (value instanceof Set<?> set) tagged("set", set.toArray());
        else if (value instanceof PriorityQueue<?> queue) writeInOrder(new PriorityQueue<>(queue));
        else if (value instanceof Collection<?> items) writeArray(items.toArray());
        else if (value instanceof Map<?, ?> map) tagged("map", map.entrySet().toArray());
        else if (value instanceof Map.Entry<?, ?> entry) write(new Object[] {entry.getKey(), entry.getValue()});
        else if (value instanceof Optional<?> held) write(held.orElse(null));
        else if (value instanceof OptionalInt held) write(held.isEmpty() ? null : held.getAsInt());
        else if (value instanceof OptionalLong held) write(held.isEmpty() ? null : held.getAsLong());
        else if (value instanceof OptionalDouble held) write(held.isEmpty() ? null : held.getAsDouble());
        else if (value instanceof Enum<?> constant) quote(constant.name());
        else if (value instanceof Iterable<?> items) writeAll(items.iterator());
        else if (value instanceof Iterator<?> items) writeAll(items);
        else if (value instanceof BaseStream<?, ?> stream) writeAll(stream.iterator());
        else if (Program.isTuple(value.getClass())) tagged("tuple", fields(value));
        else tagged("opaque", value.getClass().getSimpleName() + " object");
        depth--;
    }

    private void writeNumber(Number number) throws ReflectiveOperationException {
        if (number instanceof Float) tagged("f32", number.doubleValue());
        else if (number instanceof BigDecimal decimal) {
            boolean whole = decimal.stripTrailingZeros().scale() <= 0;
            write(whole ? decimal.toBigInteger() : (Object) decimal.doubleValue());
        } else if (number instanceof BigInteger big && big.bitLength() > LONGEST_DECIMAL_BITS) {
            tagged("int", big.toString(16));
        } else if (number.getClass().getClassLoader() == null) json.append(number);
        else tagged("opaque", number.getClass().getSimpleName() + " object");
    }

    private void writeArray(Object array) throws ReflectiveOperationException {
        json.append('[');
        for (int i = 0, length = Array.getLength(array); i < length; i++) {
            if (i > 0) json.append(',');
            write(Array.get(array, i));
        }
        json.append(']');
    }

    private void writeInOrder(Queue<?> queue) throws ReflectiveOperationException {
        Object[] items = new Object[queue.size()];
        for (int i = 0; i < items.length; i++) items[i] = queue.poll();
        writeArray(items);
    }

    private void writeAll(Iterator<?> source) throws ReflectiveOperationException {
        List<Object> items = new ArrayList<>();
        while (source.hasNext()) items.add(source.next());
        writeArray(items.toArray());
    }

    private static List<Object> fields(Object tuple) throws ReflectiveOperationException {
        List<Object> values = new ArrayList<>();
        for (Field field : tuple.getClass().getDeclaredFields()) {
            if (field.isSynthetic() || Modifier.isStatic(field.getModifiers())) continue;
            field.setAccessible(true);
            values.add(field.get(tuple));
        }
        return values;
    }

    private void tagged(String tag, Object content) throws ReflectiveOperationException {
        json.append("{\"").append(tag).append("\":");
        write(content);
        json.append('}');
    }

    private void quote(String text) {
        json.append('"');
        for (char letter : text.toCharArray()) {
            if (letter >= ' ' && letter <= '~' && letter != '"' && letter != '\\') json.append(letter);
            else json.append("\\u").append(Integer.toHexString(0x10000 | letter), 1, 5);
        }
        json.append('"');
    }
}
