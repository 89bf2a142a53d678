package eiplgrader;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.*;
import java.util.concurrent.Future;

/**
 * Runs one program's calls. It is started ahead of need, and reads the program as class bytes.
 *
 * <p>Nothing here uses a lambda, whose first use would double the time that the JVM takes to start.
 */
public final class Harness extends Thread {
    private static final long STACK_BYTES = 128L << 20;
    private static final String SOURCE_FILE = "Solution.java";

    private final Channel channel;
    private final Map<String, byte[]> compiled = new LinkedHashMap<>();
    private Object[] target;
    private Program program;
    private Method method;

    private Harness(Channel channel) {
        super(null, null, "main", STACK_BYTES);
        this.channel = channel;
    }

    public static void main(String[] arguments) throws Exception {
        Harness harness = new Harness(new Channel());
        harness.start();
        harness.join();
        Runtime.getRuntime().halt(0); // whatever threads the program has left running
    }

    @Override
    public void run() {
        try {
            channel.writeLine(Report.of("ready"));
            Object[] classes = ((Channel.Pairs) channel.read()).items;
            for (int i = 0; i < classes.length; i += 2) {
                compiled.put(Channel.text(classes[i]), (byte[]) classes[i + 1]);
            }
            target = (Object[]) channel.read();
            for (Object call : (Object[]) channel.read()) channel.writeLine(report((Object[]) call));
        } catch (Exception fault) {
            fault.printStackTrace();
        }
    }

    private String report(Object[] call) throws ReflectiveOperationException {
        try {
            return attempt((Boolean) call[0], (Object[]) call[2]);
        } catch (Arguments.Mismatch mismatch) {
            return Report.of("mismatch", mismatch.getMessage());
        } catch (Throwable thrown) {
            program = null; // it may hold all the memory, or a class that failed to initialise
            method = null;
            return Report.of("error", describe(thrown));
        }
    }

    private String attempt(boolean wantsArgument, Object[] tokens) throws Exception {
        if (program == null || program.hasState()) {
            program = new Program(compiled);
            method = program.find(Channel.text(target[0]), Channel.text(target[1]), (Object[]) target[2]);
        }
        if (method == null) return Report.of("missing");
        if (method.isVarArgs()) tokens = gathered(tokens, method.getParameterCount() - 1);
        if (tokens.length != method.getParameterCount()) return Report.of("arity", method.getParameterCount());
        Object[] arguments = Arguments.ofCall(tokens, method.getGenericParameterTypes());
        Object receiver;
        try {
            receiver = program.receiver(method);
        } catch (NoSuchMethodException | InstantiationException unreachable) {
            return Report.of("missing");
        }
        method.setAccessible(true);
        Object returned = method.invoke(receiver, arguments);
        if (returned instanceof Future<?> pending) returned = pending.get();
        return Report.of("ok", returned, wantsArgument ? arguments[0] : null);
    }

    /** With the variable arguments in one list, unless they came as one. */
    private static Object[] gathered(Object[] tokens, int fixed) {
        boolean asOne = tokens.length == fixed + 1 && (tokens[fixed] == null || tokens[fixed] instanceof Object[]);
        if (asOne || tokens.length < fixed) return tokens;
        Object[] gathered = Arrays.copyOf(tokens, fixed + 1);
        gathered[fixed] = Arrays.copyOfRange(tokens, fixed, tokens.length);
        return gathered;
    }

    private static String describe(Throwable thrown) {
        boolean wrapper = thrown instanceof InvocationTargetException || thrown instanceof ExceptionInInitializerError;
        if (wrapper && thrown.getCause() != null) return describe(thrown.getCause());
        for (StackTraceElement frame : thrown.getStackTrace()) {
            if (SOURCE_FILE.equals(frame.getFileName())) return thrown + " (line " + frame.getLineNumber() + ")";
        }
        return thrown.toString();
    }
}
