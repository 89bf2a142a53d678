package eiplgrader;

import java.io.*;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.*;
import javax.tools.*;

/**
 * Compiles one source after another, in memory, and runs none of them. Each gets a compiler of its
 * own; only the view of the JDK's files is shared.
 *
 * <p>It answers with "classes", "errors" or "exhausted", a space, and the content in Base64.
 */
public final class Compiler extends ForwardingJavaFileManager<JavaFileManager> {
    private static final JavaCompiler JAVAC = ToolProvider.getSystemJavaCompiler();
    private static final List<String> OPTIONS = List.of(
            "-proc:none", "-implicit:none", "-Xlint:none", "-nowarn", "-g", "-Xmaxerrs", "10",
            "-XDstringConcat=inline"); // the default way costs each new JVM tens of milliseconds

    private final Map<String, ByteArrayOutputStream> classes = new LinkedHashMap<>();

    private Compiler(JavaFileManager jdk) {
        super(jdk);
    }

    public static void main(String[] arguments) throws IOException {
        Channel channel = new Channel();
        StandardJavaFileManager jdk = JAVAC.getStandardFileManager(null, Locale.ROOT, StandardCharsets.UTF_8);
        jdk.setLocation(StandardLocation.CLASS_PATH, List.of());
        try {
            while (true) {
                Object[] request = (Object[]) channel.read();
                String answer = new Compiler(jdk).compile(Channel.text(request[0]), (Boolean) request[1]);
                channel.writeLine(answer);
            }
        } catch (EOFException done) {
            return;
        }
    }

    @Override
    public JavaFileObject getJavaFileForOutput(
            Location location, String name, JavaFileObject.Kind kind, FileObject sibling) {
        return new SimpleJavaFileObject(URI.create("memory:///class"), kind) {
            @Override
            public OutputStream openOutputStream() {
                classes.put(name, new ByteArrayOutputStream());
                return classes.get(name);
            }
        };
    }

    private String compile(String code, boolean baseModuleOnly) throws IOException {
        List<String> options = new ArrayList<>(OPTIONS);
        if (baseModuleOnly) options.addAll(List.of("--limit-modules", "java.base"));
        DiagnosticCollector<JavaFileObject> diagnostics = new DiagnosticCollector<>();
        try {
            if (JAVAC.getTask(Writer.nullWriter(), this, diagnostics, options, null, List.of(source(code))).call()) {
                return answer("classes", classesAsTokens());
            }
        } catch (RuntimeException | VirtualMachineError crash) {
            diagnostics = new DiagnosticCollector<>();
        }
        StringBuilder errors = new StringBuilder();
        for (Diagnostic<?> found : diagnostics.getDiagnostics()) {
            if (found.getKind() != Diagnostic.Kind.ERROR) continue;
            errors.append("Solution.java:" + found.getLineNumber() + ": error: " + found.getMessage(Locale.ROOT) + "\n");
        }
        return answer(errors.isEmpty() ? "exhausted" : "errors", errors.toString().getBytes(StandardCharsets.UTF_8));
    }

    private static JavaFileObject source(String code) {
        return new SimpleJavaFileObject(URI.create("memory:///Solution.java"), JavaFileObject.Kind.SOURCE) {
            @Override
            public CharSequence getCharContent(boolean ignoreEncodingErrors) {
                return code;
            }

            @Override
            public boolean isNameCompatible(String className, Kind kind) {
                // A public class may have any name.
                return !className.endsWith("-info");
            }
        };
    }

    private byte[] classesAsTokens() throws IOException {
        ByteArrayOutputStream tokens = new ByteArrayOutputStream();
        tokens.write(("m" + classes.size() + " ").getBytes(StandardCharsets.UTF_8));
        for (String name : classes.keySet()) {
            for (byte[] string : List.of(name.getBytes(StandardCharsets.UTF_8), classes.get(name).toByteArray())) {
                tokens.write(("s" + string.length + " ").getBytes(StandardCharsets.UTF_8));
                tokens.write(string);
                tokens.write(' ');
            }
        }
        return tokens.toByteArray();
    }

    private static String answer(String kind, byte[] content) {
        return kind + " " + Base64.getEncoder().encodeToString(content);
    }
}
