import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.apache.lucene.analysis.CharArraySet;
import org.apache.lucene.analysis.standard.StandardAnalyzer;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.search.BooleanClause.Occur;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.TopScoreDocCollector;
import org.apache.lucene.search.similarities.BM25Similarity;
import org.apache.lucene.store.MMapDirectory;
import org.apache.lucene.util.QueryBuilder;

/**
 * Times queries on one thread, as bench_query does for mpindex, and prints a line of JSON for each file.
 * Usage: LuceneQuery INDEX top10|top1000|and|phrase WARMUP_SECONDS QUERIES...
 */
public final class LuceneQuery {
    private static final String FIELD = "contents";
    private static final long TIMED_NANOSECONDS = 1_000_000_000;

    private final QueryBuilder builder = new QueryBuilder(new StandardAnalyzer(CharArraySet.EMPTY_SET));
    private final IndexSearcher searcher;
    private final String mode;

    private LuceneQuery(Path index, String mode) throws IOException {
        this.mode = mode;
        searcher = new IndexSearcher(DirectoryReader.open(new MMapDirectory(index)));
        searcher.setQueryCache(null);
        searcher.setSimilarity(new BM25Similarity(0.9f, 0.4f));
    }

    private int best(Query query, int k) throws IOException {
        if (query == null) {
            return 0;
        }
        // A threshold of k lets Lucene skip as soon as it can, instead of counting the matches.
        var collector = TopScoreDocCollector.create(k, k);
        searcher.search(query, collector);
        return collector.topDocs().scoreDocs.length;
    }

    private int count(Query query) throws IOException {
        return query == null ? 0 : searcher.count(query);
    }

    private int answer(String text) throws IOException {
        return switch (mode) {
            case "top10" -> best(builder.createBooleanQuery(FIELD, text), 10);
            case "top1000" -> best(builder.createBooleanQuery(FIELD, text), 1000);
            case "and" -> count(builder.createBooleanQuery(FIELD, text, Occur.MUST));
            case "phrase" -> count(builder.createPhraseQuery(FIELD, text));
            default -> throw new IllegalArgumentException("unknown mode " + mode);
        };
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
