import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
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
 * Times queries on one thread, as bench_query does for mpindex, and prints a line of JSON for each file.
 * Usage: LuceneQuery INDEX top10|top1000|and|phrase WARMUP_SECONDS QUERIES...
 *
 * <p>LuceneQuery INDEX run K QUERIES prints a TREC run instead, made without pruning. Ranked queries follow the
 * properties model (bm25f), weights (title=2,text=1) and filter (KEY:VALUE or KEY:[INSTANT TO INSTANT]).
 */
public final class LuceneQuery {
    private static final String FIELD = "contents";
    private static final long TIMED_NANOSECONDS = 1_000_000_000;

    private final QueryBuilder builder = new QueryBuilder(new StandardAnalyzer(CharArraySet.EMPTY_SET));
    private final boolean combinesFields = "bm25f".equals(System.getProperty("model"));
    private final Map<String, Float> weights = new LinkedHashMap<>();
    private final Query filter = filterOf(System.getProperty("filter"));
    private final IndexSearcher searcher;
    private final String mode;

    private LuceneQuery(Path index, String mode) throws IOException {
        this.mode = mode;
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
            weights.forEach((field, weight) ->
                    any.add(new BoostQuery(new TermQuery(new Term(field, word)), weight), Occur.SHOULD));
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
    private ScoreDoc[] best(String text, int k, int counted) throws IOException {
        return searcher.search(ranked(text), new TopScoreDocCollectorManager(k, counted)).scoreDocs;
    }

    private int count(Query query) throws IOException {
        return query == null ? 0 : searcher.count(query);
    }

    private int answer(String text) throws IOException {
        return switch (mode) {
            case "top10" -> best(text, 10, 10).length;
            case "top1000" -> best(text, 1000, 1000).length;
            case "and" -> count(builder.createBooleanQuery(FIELD, text, Occur.MUST));
            case "phrase" -> count(builder.createPhraseQuery(FIELD, text));
            default -> throw new IllegalArgumentException("unknown mode " + mode);
        };
    }

    private void printRun(Path queries, int k) throws IOException {
        var stored = searcher.storedFields();
        for (String line : Files.readAllLines(queries)) {
            String[] cells = line.split("\t", 2);
            int rank = 0;
            for (ScoreDoc hit : best(cells[1], k, Integer.MAX_VALUE)) {
                String id = stored.document(hit.doc).get("id");
                System.out.println(cells[0] + " Q0 " + id + " " + ++rank + " " + hit.score + " lucene");
            }
        }
    }

    /** Answers all queries in whole passes until the time is up. */
    private String time(List<String> queries, long nanoseconds) throws IOException {
        List<Long> latencies = new ArrayList<>();
        long results;
        long start = System.nanoTime();
        do {
            results = 0;
            for (String query : queries) {
                long before = System.nanoTime();
                results += answer(query);
                latencies.add(System.nanoTime() - before);
            }
        } while (System.nanoTime() - start < nanoseconds);
        double seconds = (System.nanoTime() - start) / 1e9;
        latencies.sort(null);
        int count = latencies.size();
        return String.format(Locale.ROOT,
                "{\"queries_per_second\": %f, \"median_ms\": %f, \"p99_ms\": %f, \"results\": %d}", count / seconds,
                latencies.get(count / 2) / 1e6, latencies.get((int) (count * 0.99)) / 1e6, results);
    }

    public static void main(String[] arguments) throws IOException {
        var bench = new LuceneQuery(Path.of(arguments[0]), arguments[1]);
        if (bench.mode.equals("run")) {
            bench.printRun(Path.of(arguments[3]), Integer.parseInt(arguments[2]));
            return;
        }
        List<List<String>> files = new ArrayList<>();
        for (String file : Arrays.copyOfRange(arguments, 3, arguments.length)) {
            files.add(Files.readAllLines(Path.of(file)).stream().map(line -> line.split("\t", 2)[1]).toList());
        }
        bench.time(files.stream().flatMap(List::stream).toList(), Long.parseLong(arguments[2]) * 1_000_000_000);
        for (List<String> queries : files) {
            System.out.println(bench.time(queries, TIMED_NANOSECONDS));
        }
    }
}
