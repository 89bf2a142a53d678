package eiplgrader;

import java.io.EOFException;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;

/** Tokens from the grader, and lines back to it. */
final class Channel {
    /** A map's keys and values in turn. Lists are Object[], and strings are UTF-8 in a byte[]. */
    static final class Pairs {
        final Object[] items;

        Pairs(Object[] items) {
            this.items = items;
        }
    }

    /** An integer's digits, since only the parameter's type says how wide it is. */
    static final class Digits {
        final String text;

        Digits(String text) {
            this.text = text;
        }
    }

    private final InputStream input = System.in;
    private final OutputStream results = new FileOutputStream("/dev/fd/3", true);

    Channel() throws IOException {}

    static String text(Object token) {
        return new String((byte[]) token, StandardCharsets.UTF_8);
    }

    void writeLine(String line) throws IOException {
        results.write(line.concat("\n").getBytes(StandardCharsets.US_ASCII));
    }

    Object read() throws IOException {
        char kind = next();
        StringBuilder word = new StringBuilder();
        for (char letter = next(); letter != ' '; letter = next()) word.append(letter);
        String rest = word.toString();
        return switch (kind) {
            case 'n' -> null;
            case 't', 'f' -> kind == 't';
            case 'i' -> new Digits(rest);
            case 'd' -> Double.valueOf(rest);
            case 'l' -> readItems(Integer.parseInt(rest));
            case 'm' -> new Pairs(readItems(2 * Integer.parseInt(rest)));
            default -> readBytes(Integer.parseInt(rest));
        };
    }

    private Object[] readItems(int count) throws IOException {
        Object[] items = new Object[count];
        for (int i = 0; i < count; i++) items[i] = read();
        return items;
    }

    private byte[] readBytes(int count) throws IOException {
        byte[] bytes = input.readNBytes(count);
        next();
        return bytes;
    }

    private char next() throws IOException {
        int letter = input.read();
        if (letter < 0) throw new EOFException();
        return (char) letter;
    }
}
