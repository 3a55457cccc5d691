import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import org.apache.lucene.analysis.CharArraySet;
import org.apache.lucene.analysis.standard.StandardAnalyzer;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;
import org.apache.lucene.document.KeywordField;
import org.apache.lucene.document.LongField;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.Term;
import org.apache.lucene.search.BooleanClause.Occur;
import org.apache.lucene.search.BooleanQuery;
import org.apache.lucene.search.BoostQuery;
import org.apache.lucene.search.CombinedFieldQuery;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.ScoreDoc;
import org.apache.lucene.search.TermQuery;
import org.apache.lucene.search.TopScoreDocCollectorManager;
import org.apache.lucene.search.similarities.BM25Similarity;
import org.apache.lucene.store.MMapDirectory;
import org.apache.lucene.util.QueryBuilder;

/**
 * Times queries on one thread, and prints the rows that bench_query prints for mpindex.
 * Usage: LuceneQuery INDEX KIND,KIND... WARMUP_SECONDS QUERIES...
 *
 * <p>LuceneQuery INDEX run K QUERIES prints a TREC run instead, made without pruning. Ranked queries follow the
 * properties model (bm25f), weights (title=2,text=1) and filter (KEY:VALUE or KEY:[INSTANT TO INSTANT]).
 */
public final class LuceneQuery {
    private static final String FIELD = "contents";
    private static final long TIMED_NANOSECONDS = 1_000_000_000;
    private static final long TURN_NANOSECONDS = 20_000_000;

    private final QueryBuilder builder = new QueryBuilder(new StandardAnalyzer(CharArraySet.EMPTY_SET));
    private final boolean combinesFields = "bm25f".equals(System.getProperty("model"));
    private final Map<String, Float> weights = new LinkedHashMap<>();
    private final Query filter = filterOf(System.getProperty("filter"));
    private final IndexSearcher searcher;

    private LuceneQuery(Path index) throws IOException {
        searcher = new IndexSearcher(DirectoryReader.open(new MMapDirectory(index)));
        searcher.setQueryCache(null);
        searcher.setSimilarity(new BM25Similarity(0.9f, 0.4f));
        for (String pair : System.getProperty("weights", FIELD + "=1").split(",")) {
            weights.put(pair.split("=")[0], Float.parseFloat(pair.split("=")[1]));
        }
    }

    private static Query filterOf(String text) {
        if (text == null) {
            return null;
        }
        String[] parts = text.split(":", 2);
        if (!parts[1].startsWith("[")) {
            return KeywordField.newExactQuery(parts[0], parts[1]);
        }
        String[] ends = parts[1].substring(1, parts[1].length() - 1).split(" TO ");
        return LongField.newRangeQuery(parts[0], Instant.parse(ends[0]).getEpochSecond(),
                Instant.parse(ends[1]).getEpochSecond());
    }

    private void addWord(String word, BooleanQuery.Builder any) {
        if (combinesFields) {
            var combined = new CombinedFieldQuery.Builder(word);
            weights.forEach(combined::addField);
            any.add(combined.build(), Occur.SHOULD);
        } else {
            weights.forEach((field, weight) -> {
                Query term = new TermQuery(new Term(field, word));
                any.add(weight == 1 ? term : new BoostQuery(term, weight), Occur.SHOULD);
            });
        }
    }

    private Query ranked(String text) throws IOException {
        var any = new BooleanQuery.Builder();
        try (var words = builder.getAnalyzer().tokenStream(FIELD, text)) {
            var word = words.addAttribute(CharTermAttribute.class);
            for (words.reset(); words.incrementToken();) {
                addWord(word.toString(), any);
            }
            words.end();
        }
        // One flat query lets Lucene prune under the filter.
        return filter == null ? any.build() : any.add(filter, Occur.FILTER).setMinimumNumberShouldMatch(1).build();
    }

    /** Counts at least `counted` matches, and may skip any after those. */
    private ScoreDoc[] best(Query query, int k, int counted) throws IOException {
        return query == null ? new ScoreDoc[0]
                : searcher.search(query, new TopScoreDocCollectorManager(k, counted)).scoreDocs;
    }

    private int count(Query query) throws IOException {
        return query == null ? 0 : searcher.count(query);
    }

    private int answer(String kind, String text) throws IOException {
        return switch (kind) {
            case "or10" -> best(ranked(text), 10, 10).length;
            case "or1000" -> best(ranked(text), 1000, 1000).length;
            case "and10" -> best(builder.createBooleanQuery(FIELD, text, Occur.MUST), 10, 10).length;
            case "phrase10" -> best(builder.createPhraseQuery(FIELD, text), 10, 10).length;
            case "or-count" -> count(ranked(text));
            case "and-count" -> count(builder.createBooleanQuery(FIELD, text, Occur.MUST));
            case "phrase-count" -> count(builder.createPhraseQuery(FIELD, text));
            default -> throw new IllegalArgumentException("unknown kind " + kind);
        };
    }

    private void printRun(Path queries, int k) throws IOException {
        var stored = searcher.storedFields();
        for (String line : Files.readAllLines(queries)) {
            String[] cells = line.split("\t", 2);
            int rank = 0;
            for (ScoreDoc hit : best(ranked(cells[1]), k, Integer.MAX_VALUE)) {
                String id = stored.document(hit.doc).get("id");
                System.out.println(cells[0] + " Q0 " + id + " " + ++rank + " " + hit.score + " lucene");
            }
        }
    }

    /** Gives the kinds equal turns, so that the compiler sees them all before it settles. */
    private void warmUp(String[] kinds, List<String> queries, long nanoseconds) throws IOException {
        var chance = new Random(0);
        for (long turn = 0; turn < nanoseconds / TURN_NANOSECONDS; turn++) {
            for (long start = System.nanoTime(); System.nanoTime() - start < TURN_NANOSECONDS;) {
                answer(kinds[(int) (turn % kinds.length)], queries.get(chance.nextInt(queries.size())));
            }
        }
    }

    private record Pass(long nanoseconds, long[] latencies, long results) {}

    private Pass answerAll(String kind, List<String> queries) throws IOException {
        long[] latencies = new long[queries.size()];
        long results = 0;
        for (int i = 0; i < latencies.length; i++) {
            long before = System.nanoTime();
            results += answer(kind, queries.get(i));
            latencies[i] = System.nanoTime() - before;
        }
        Arrays.sort(latencies);
        return new Pass(Arrays.stream(latencies).sum(), latencies, results);
    }

    private void printFastestPass(String kind, String name, List<String> queries) throws IOException {
        long start = System.nanoTime();
        Pass fastest = answerAll(kind, queries);
        do {
            Pass pass = answerAll(kind, queries);
            fastest = pass.nanoseconds < fastest.nanoseconds ? pass : fastest;
        } while (System.nanoTime() - start < TIMED_NANOSECONDS);
        int count = queries.size();
        System.out.printf(Locale.ROOT, "%s %s %.1f %.4f %.4f %d%n", kind, name, count * 1e9 / fastest.nanoseconds,
                fastest.latencies[count / 2] / 1e6, fastest.latencies[count * 99 / 100] / 1e6, fastest.results);
    }

    public static void main(String[] arguments) throws IOException {
        var bench = new LuceneQuery(Path.of(arguments[0]));
        if (arguments[1].equals("run")) {
            bench.printRun(Path.of(arguments[3]), Integer.parseInt(arguments[2]));
            return;
        }
        Map<String, List<String>> files = new LinkedHashMap<>();
        for (String file : Arrays.copyOfRange(arguments, 3, arguments.length)) {
            files.put(Path.of(file).getFileName().toString().replaceFirst("[.][^.]*$", ""),
                    Files.readAllLines(Path.of(file)).stream().map(line -> line.split("\t", 2)[1]).toList());
        }
        String[] kinds = arguments[1].split(",");
        bench.warmUp(kinds, files.values().stream().flatMap(List::stream).toList(),
                Long.parseLong(arguments[2]) * 1_000_000_000);
        System.out.println("kind queries per_second median_ms p99_ms results");
        for (String kind : kinds) {
            for (var file : files.entrySet()) {
                bench.printFastestPass(kind, file.getKey(), file.getValue());
            }
        }
    }
}
