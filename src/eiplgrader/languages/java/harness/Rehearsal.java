import java.math.*;
import java.util.*;
import java.util.function.*;
import java.util.regex.*;
import java.util.stream.*;

/** Compiled and run once, to learn which classes to archive for the compiler and for programs. */
class Rehearsal {
    record Pair(int number, String word) {}

    static Object rehearse(List<Integer> numbers, Map<String, ? extends Number> prices, double[] sizes) {
        List<Object> results = new ArrayList<>();
        List<String> words = Arrays.asList("b a  c".split("\\s+"));
        int limit = numbers.size();
        results.add(numbers.stream().filter(n -> n < limit).map(n -> n * 2).sorted().collect(Collectors.toList()));
        results.add(numbers.stream().mapToInt(Integer::intValue).distinct().sum());
        results.add(numbers.stream().reduce(1, (a, b) -> a * b) + numbers.stream().max(Integer::compare).get());
        results.add(numbers.stream().mapToDouble(n -> n).average().orElse(0) + Arrays.stream(sizes).sum());
        results.add(IntStream.rangeClosed(1, 3).map(n -> n + limit).boxed().limit(2).toList());
        results.add(IntStream.range(0, 3).anyMatch(n -> n > 1) && words.stream().allMatch(w -> !w.isEmpty()));
        results.add(Arrays.stream(new int[] {2, 1}).filter(n -> n > 0).sorted().toArray());
        results.add("abc".chars().mapToObj(c -> (char) c).collect(Collectors.toSet()));
        results.add(words.stream().map(String::toUpperCase).collect(Collectors.joining(" ")));
        results.add(words.stream().collect(Collectors.groupingBy(Function.identity(), Collectors.counting())));
        words.sort(Comparator.comparingInt(String::length).thenComparing(Comparator.reverseOrder()));
        numbers.removeIf(n -> n < 0);
        Collections.sort(numbers, (a, b) -> b - a);
        Map<String, Integer> counts = new TreeMap<>();
        for (String word : words) counts.merge(word, 1, Integer::sum);
        for (Map.Entry<String, Integer> entry : counts.entrySet()) results.add(entry.getKey() + entry.getValue());
        results.add(String.format("%d %s %.2f", 1, String.join(",", words), 0.5).replaceAll("[a-z]+|\\d", ""));
        Matcher matcher = Pattern.compile("(\\w+)\\b.*?$").matcher("a b");
        while (matcher.find()) results.add(new Pair(1, matcher.group(1)));
        results.add(new BigDecimal("1.25").setScale(1, RoundingMode.HALF_UP).add(new BigDecimal(BigInteger.TEN.pow(30))));
        results.addAll(List.of(new PriorityQueue<>(numbers), new ArrayDeque<>(numbers), new LinkedList<>(numbers)));
        results.addAll(List.of(new Stack<Integer>(), new TreeSet<>(words), new LinkedHashSet<>(words), prices, 0.5f));
        switch (words.get(0)) {
            case "a" -> System.out.println(Character.isLetter('é'));
            default -> System.out.println(Math.sqrt(limit));
        }
        try {
            return Integer.parseInt("x");
        } catch (NumberFormatException expected) {
            return results;
        }
    }
}
