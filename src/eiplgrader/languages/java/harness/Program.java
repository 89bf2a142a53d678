package eiplgrader;

import java.lang.reflect.*;
import java.util.*;

/** One loading of a program's classes, which cannot see the harness's. */
final class Program extends ClassLoader {
    private final Map<String, byte[]> compiled;
    private final List<Class<?>> classes = new ArrayList<>();

    Program(Map<String, byte[]> compiled) throws ClassNotFoundException {
        super(getPlatformClassLoader());
        this.compiled = compiled;
        for (String name : compiled.keySet()) classes.add(loadClass(name));
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        byte[] bytes = compiled.get(name);
        if (bytes == null) return super.loadClass(name, resolve);
        Class<?> loaded = findLoadedClass(name);
        return loaded != null ? loaded : defineClass(name, bytes, 0, bytes.length);
    }

    /** Whether this is a record, or another class of the program's that is no more than its fields. */
    static boolean isTuple(Class<?> type) {
        boolean plain = type.isRecord() || type.getSuperclass() == Object.class;
        return plain && !type.isAnonymousClass() && type.getClassLoader() instanceof Program;
    }

    /** Whether one call could leave anything behind for the next. */
    boolean hasState() {
        for (Class<?> owner : classes) {
            for (Field field : owner.getDeclaredFields()) {
                int modifiers = field.getModifiers();
                boolean plain = field.getType().isPrimitive() || field.getType() == String.class;
                if (Modifier.isStatic(modifiers) && !(plain && Modifier.isFinal(modifiers))) return true;
            }
        }
        return false;
    }

    /** The method of this name that is most like the one which the grader chose, or null. */
    Method find(String name, String ownerName, Object[] typeNames) {
        Method best = null;
        int bestScore = -1;
        for (Class<?> owner : classes) {
            if (owner.isAnonymousClass() || owner.isLocalClass()) continue;
            for (Method method : owner.getDeclaredMethods()) {
                boolean callable = !method.isSynthetic() && !Modifier.isAbstract(method.getModifiers());
                if (!callable || !method.getName().equals(name)) continue;
                int score = 2 * likeness(method.getParameterTypes(), typeNames);
                if (owner.getSimpleName().equals(ownerName)) score++;
                if (score > bestScore) {
                    best = method;
                    bestScore = score;
                }
            }
        }
        return best;
    }

    /** A new object on which to call the method, or null for a static one. */
    Object receiver(Method method) throws ReflectiveOperationException {
        return Modifier.isStatic(method.getModifiers()) ? null : instance(method.getDeclaringClass());
    }

    private Object instance(Class<?> wanted) throws ReflectiveOperationException {
        if (wanted.isEnum()) return wanted.getEnumConstants()[0];
        if (Modifier.isAbstract(wanted.getModifiers())) {
            for (Class<?> heir : classes) {
                boolean concrete = !Modifier.isAbstract(heir.getModifiers());
                if (concrete && wanted.isAssignableFrom(heir)) return instance(heir);
            }
        }
        boolean inner = wanted.isMemberClass() && !Modifier.isStatic(wanted.getModifiers());
        Constructor<?> constructor =
                inner ? wanted.getDeclaredConstructor(wanted.getDeclaringClass()) : wanted.getDeclaredConstructor();
        constructor.setAccessible(true);
        return inner ? constructor.newInstance(instance(wanted.getDeclaringClass())) : constructor.newInstance();
    }

    private static int likeness(Class<?>[] types, Object[] typeNames) {
        if (types.length != typeNames.length) return 0;
        int score = 1;
        for (int i = 0; i < types.length; i++) {
            if (types[i].getSimpleName().equals(Channel.text(typeNames[i]))) score++;
        }
        return score;
    }
}
