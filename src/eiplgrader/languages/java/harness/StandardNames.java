package eiplgrader;

import java.io.IOException;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReader;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Prints the packages of java.base on one line, then the classes that may be used unimported. */
public final class StandardNames {
    private static final List<String> PACKAGES = List.of(
            "java.util", "java.util.function", "java.util.stream", "java.util.regex", "java.math",
            "java.util.concurrent", "java.util.concurrent.atomic", "java.text", "java.io", "java.time",
            "java.time.format", "java.time.temporal", "java.nio.charset", "java.security");

    public static void main(String[] arguments) throws IOException, ClassNotFoundException {
        System.out.println(String.join(" ", Object.class.getModule().getPackages()));
        Set<String> files;
        try (ModuleReader base = ModuleFinder.ofSystem().find("java.base").orElseThrow().open()) {
            files = new TreeSet<>(base.list().toList());
        }
        for (String wanted : PACKAGES) {
            String folder = wanted.replace('.', '/') + "/";
            for (String file : files) {
                if (!file.startsWith(folder) || !file.endsWith(".class") || file.contains("$")) continue;
                String simple = file.substring(folder.length());
                if (simple.contains("/") || files.contains("java/lang/" + simple)) continue;
                String name = wanted + "." + simple.replace(".class", "");
                if (Modifier.isPublic(Class.forName(name, false, null).getModifiers())) System.out.println(name);
            }
        }
        System.out.println("java.util.Map.Entry\njava.util.AbstractMap.SimpleEntry");
    }
}
