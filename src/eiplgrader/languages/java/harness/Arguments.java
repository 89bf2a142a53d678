package eiplgrader;

import java.lang.reflect.*;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.*;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Turns tokens into values of the types that a method declares. */
final class Arguments {
    static final class Mismatch extends Exception {
        Mismatch(String details) {
            super(details);
        }
    }

    private static final Object NO_FIT = new Object();

    private static final List<Class<?>> WIDER_AND_WIDER =
            List.of(Integer.class, Long.class, BigInteger.class, Double.class);
    /** For each type variable, the widest class of number that it has had to hold in this call. */
    private static final Map<Type, Class<?>> WIDEST = new HashMap<>();

    /** The numbers of one bounded type variable get one class, or they could not be compared. */
    static Object[] ofCall(Object[] tokens, Type[] types) throws Mismatch {
        WIDEST.clear();
        Object[] values = decodeAll(tokens, types);
        return WIDEST.isEmpty() ? values : decodeAll(tokens, types);
    }

    private static Object[] decodeAll(Object[] tokens, Type[] types) throws Mismatch {
        Object[] values = new Object[tokens.length];
        for (int i = 0; i < tokens.length; i++) values[i] = decode(tokens[i], types[i]);
        return values;
    }

    private static Object decode(Object token, Type declared) throws Mismatch {
        Type type = withoutVariables(declared);
        Object value;
        try {
            value = convert(token, type, erased(type));
            boolean bounded = declared instanceof TypeVariable && type != Object.class;
            if (bounded && value instanceof Number) value = widened(token, value, declared);
        } catch (ReflectiveOperationException | RuntimeException refusal) {
            value = NO_FIT; // such as a number out of range, or a null in a TreeSet
        }
        if (value != NO_FIT) return value;
        throw new Mismatch(describe(token) + " does not fit " + declared.getTypeName());
    }

    private static Object convert(Object token, Type type, Class<?> raw)
            throws Mismatch, ReflectiveOperationException {
        Object value = NO_FIT;
        if (raw.getName().startsWith("java.util.Optional")) return optional(token, type, raw);
        if (token == null) return raw.isPrimitive() ? NO_FIT : null;
        if (token instanceof Boolean) value = token;
        else if (token instanceof Channel.Digits digits) value = integer(digits.text, raw);
        else if (token instanceof Double number) value = fraction(number, raw);
        else if (token instanceof byte[]) value = string(Channel.text(token), raw);
        else if (token instanceof Object[] items) value = sequence(items, type, raw);
        else if (token instanceof Channel.Pairs pairs) value = map(pairs.items, type, raw);
        return boxed(raw).isInstance(value) ? value : NO_FIT;
    }

    private static Object widened(Object token, Object number, Type variable) {
        Class<?> widest = WIDEST.getOrDefault(variable, Integer.class);
        if (WIDER_AND_WIDER.indexOf(number.getClass()) >= WIDER_AND_WIDER.indexOf(widest)) {
            WIDEST.put(variable, number.getClass());
            return number;
        }
        return token instanceof Channel.Digits digits ? integer(digits.text, widest) : number;
    }

    private static Object optional(Object token, Type type, Class<?> raw) throws Mismatch {
        boolean empty = token == null;
        if (raw == OptionalInt.class)
            return empty ? OptionalInt.empty() : OptionalInt.of((int) decode(token, int.class));
        if (raw == OptionalLong.class)
            return empty ? OptionalLong.empty() : OptionalLong.of((long) decode(token, long.class));
        if (raw == OptionalDouble.class)
            return empty ? OptionalDouble.empty() : OptionalDouble.of((double) decode(token, double.class));
        return empty ? Optional.empty() : Optional.of(decode(token, item(type, 0)));
    }

    private static Object integer(String digits, Class<?> raw) {
        Class<?> box = boxed(raw);
        if (box == Integer.class) return Integer.valueOf(digits);
        if (box == Long.class) return Long.valueOf(digits);
        if (box == Short.class) return Short.valueOf(digits);
        if (box == Byte.class) return Byte.valueOf(digits);
        if (box == Double.class) return Double.valueOf(digits);
        if (box == Float.class) return Float.valueOf(digits);
        if (box == BigDecimal.class) return new BigDecimal(digits);
        BigInteger number = new BigInteger(digits);
        if (box == BigInteger.class || number.bitLength() > 63) return number;
        if (number.bitLength() > 31) return number.longValue();
        return number.intValue();
    }

    private static Object fraction(Double number, Class<?> raw) {
        if (boxed(raw) == Float.class) return number.floatValue();
        return raw == BigDecimal.class ? BigDecimal.valueOf(number) : number;
    }

    private static Object string(String text, Class<?> raw) {
        if (boxed(raw) == Character.class && text.length() == 1) return text.charAt(0);
        if (raw == StringBuilder.class) return new StringBuilder(text);
        if (raw == StringBuffer.class) return new StringBuffer(text);
        if (raw.isEnum()) {
            for (Object constant : raw.getEnumConstants()) {
                if (((Enum<?>) constant).name().equals(text)) return constant;
            }
        }
        // As a literal in a caller's source would be, so that == behaves as it does there.
        return text.intern();
    }

    @SuppressWarnings("unchecked")
    private static Object sequence(Object[] tokens, Type type, Class<?> raw)
            throws Mismatch, ReflectiveOperationException {
        if (raw.isArray()) {
            Class<?> component = raw.getComponentType();
            Type item = type instanceof GenericArrayType of ? of.getGenericComponentType() : component;
            Object array = Array.newInstance(component, tokens.length);
            for (int i = 0; i < tokens.length; i++) Array.set(array, i, decode(tokens[i], item));
            return array;
        }
        if (raw == IntStream.class) return IntStream.of((int[]) decode(tokens, int[].class));
        if (Program.isTuple(raw)) return tuple(tokens, type, raw);
        if (Map.Entry.class.isAssignableFrom(raw) && tokens.length == 2) {
            Object[] pair = decodeAll(tokens, new Type[] {item(type, 0), item(type, 1)});
            return raw.isAssignableFrom(AbstractMap.SimpleEntry.class)
                    ? new AbstractMap.SimpleEntry<>(pair[0], pair[1])
                    : new AbstractMap.SimpleImmutableEntry<>(pair[0], pair[1]);
        }
        Collection<Object> items;
        boolean streamed = raw == Stream.class;
        if (streamed || raw == Iterator.class || raw.isAssignableFrom(ArrayList.class)) items = new ArrayList<>();
        else if (raw.isAssignableFrom(LinkedList.class)) items = new LinkedList<>();
        else if (raw.isAssignableFrom(HashSet.class)) items = new HashSet<>();
        else if (raw.isAssignableFrom(TreeSet.class)) items = new TreeSet<>();
        else items = (Collection<Object>) raw.getConstructor().newInstance();
        Type item = item(type, 0);
        for (Object token : tokens) items.add(decode(token, item));
        return streamed ? items.stream() : raw == Iterator.class ? items.iterator() : items;
    }

    private static Object tuple(Object[] tokens, Type type, Class<?> raw)
            throws Mismatch, ReflectiveOperationException {
        for (Constructor<?> constructor : raw.getDeclaredConstructors()) {
            Type[] types = constructor.getGenericParameterTypes();
            if (types.length != tokens.length) continue;
            for (int i = 0; i < types.length; i++) {
                int variable = Arrays.asList(raw.getTypeParameters()).indexOf(types[i]);
                if (variable >= 0) types[i] = item(type, variable);
            }
            constructor.setAccessible(true);
            return constructor.newInstance(decodeAll(tokens, types));
        }
        return NO_FIT;
    }

    @SuppressWarnings("unchecked")
    private static Object map(Object[] tokens, Type type, Class<?> raw)
            throws Mismatch, ReflectiveOperationException {
        Map<Object, Object> map;
        if (raw.isAssignableFrom(LinkedHashMap.class)) map = new LinkedHashMap<>();
        else if (raw.isAssignableFrom(TreeMap.class)) map = new TreeMap<>();
        else map = (Map<Object, Object>) raw.getConstructor().newInstance();
        for (int i = 0; i < tokens.length; i += 2) {
            map.put(decode(tokens[i], item(type, 0)), decode(tokens[i + 1], item(type, 1)));
        }
        return map;
    }

    private static Type item(Type type, int index) {
        return type instanceof ParameterizedType of ? of.getActualTypeArguments()[index] : Object.class;
    }

    private static Type withoutVariables(Type type) {
        if (type instanceof Class) return type;
        if (type instanceof TypeVariable<?> variable) return withoutVariables(variable.getBounds()[0]);
        if (!(type instanceof WildcardType wildcard)) return type;
        Type[] lower = wildcard.getLowerBounds();
        return withoutVariables(lower.length > 0 ? lower[0] : wildcard.getUpperBounds()[0]);
    }

    private static Class<?> erased(Type type) {
        if (type instanceof Class<?> raw) return raw;
        if (type instanceof ParameterizedType generic) return (Class<?>) generic.getRawType();
        return erased(withoutVariables(((GenericArrayType) type).getGenericComponentType())).arrayType();
    }

    private static Class<?> boxed(Class<?> raw) {
        if (!raw.isPrimitive()) return raw;
        return raw == int.class ? Integer.class : Array.get(Array.newInstance(raw, 1), 0).getClass();
    }

    private static String describe(Object token) {
        if (token instanceof Channel.Digits digits) return digits.text;
        if (token instanceof Channel.Pairs) return "a map";
        if (token instanceof Object[]) return "a list";
        return token instanceof byte[] ? "a string" : String.valueOf(token);
    }
}
