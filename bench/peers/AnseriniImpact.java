import io.anserini.index.Constants;
import io.anserini.search.query.BagOfWordsQueryGenerator;
import io.anserini.search.similarity.ImpactSimilarity;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.lucene.analysis.core.WhitespaceAnalyzer;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.TopScoreDocCollector;
import org.apache.lucene.store.MMapDirectory;

/**
 * Times the queries of Anserini's -impact -pretokenized on one thread, with ties broken in any order and no ids read,
 * and prints the table of bench_query. Usage: AnseriniImpact INDEX WARMUP_SECONDS QUERIES...
 */
public final class AnseriniImpact {
    private final BagOfWordsQueryGenerator generator = new BagOfWordsQueryGenerator();
    private final WhitespaceAnalyzer analyzer = new WhitespaceAnalyzer();
    private final IndexSearcher searcher;
    private final int k;

    private AnseriniImpact(Path index, int k) throws IOException {
        this.k = k;
        searcher = new IndexSearcher(DirectoryReader.open(new MMapDirectory(index)));
        searcher.setQueryCache(null);
        searcher.setSimilarity(new ImpactSimilarity());
    }

    /** Answers all queries in whole passes until the time is up. */
    private String time(List<String> lines, long seconds) throws IOException {
        List<Double> milliseconds = new ArrayList<>();
        double total = 0;
        long results;
        do {
            results = 0;
            for (String line : lines) {
                long before = System.nanoTime();
                var best = TopScoreDocCollector.create(k, k);
                searcher.search(generator.buildQuery(Constants.CONTENTS, analyzer, line.split("\t", 2)[1]), best);
                results += best.topDocs().scoreDocs.length;
                milliseconds.add((System.nanoTime() - before) / 1e6);
                total += milliseconds.getLast();
            }
        } while (total < 1000 * seconds);
        milliseconds.sort(null);
        int count = milliseconds.size();
        return String.format(Locale.ROOT, "%f %f %f %d", 1000 * count / total, milliseconds.get(count / 2),
                milliseconds.get(count * 99 / 100), results);
    }

    public static void main(String[] arguments) throws IOException {
        // Lucene searches one segment fastest.
        try (var writer = new IndexWriter(new MMapDirectory(Path.of(arguments[0])), new IndexWriterConfig())) {
            writer.forceMerge(1);
        }
        System.out.println("kind set queries/s median p99 results");
        long warmupSeconds = Long.parseLong(arguments[1]);
        for (int k : new int[] {10, 1000}) {
            var bench = new AnseriniImpact(Path.of(arguments[0]), k);
            for (int i = 2; i < arguments.length; i++) {
                Path file = Path.of(arguments[i]);
                List<String> lines = Files.readAllLines(file);
                if (i == 2) bench.time(lines, warmupSeconds);
                String name = file.getFileName().toString().replaceFirst("\\.tsv$", "");
                System.out.println("or" + k + " " + name + " " + bench.time(lines, 1));
            }
        }
    }
}
