import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import org.apache.lucene.analysis.CharArraySet;
import org.apache.lucene.analysis.standard.StandardAnalyzer;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.KeywordField;
import org.apache.lucene.document.LongField;
import org.apache.lucene.document.StoredField;
import org.apache.lucene.document.TextField;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.store.FSDirectory;

/**
 * Indexes a folder of JSON Lines or TSV files with positions, as fast as bare Lucene can.
 * Usage: LuceneIndex FOLDER INDEX THREADS merged|unmerged
 */
public final class LuceneIndex {
    private static final long PIECE_BYTES = 8 << 20;
    private static final JsonFactory JSON = new JsonFactory();

    /** Whole lines of a file, so that threads can share a single large file. */
    private record Piece(Path file, long start, long end, IndexWriter writer) implements Callable<Void> {
        @Override
        public Void call() throws IOException {
            byte[] bytes = new byte[(int) (end - start)];
            try (var input = new RandomAccessFile(file.toFile(), "r")) {
                input.seek(start);
                input.readFully(bytes);
            }
            if (file.toString().endsWith(".tsv")) {
                addRows(new String(bytes, StandardCharsets.UTF_8));
            } else {
                addObjects(bytes);
            }
            return null;
        }

        private void addRows(String rows) throws IOException {
            List<Field> document = List.of(fieldFor("id"), fieldFor("contents"));
            for (String row : rows.split("\n")) {
                int tab = row.indexOf('\t');
                document.get(0).setStringValue(row.substring(0, tab));
                document.get(1).setStringValue(row.substring(tab + 1));
                writer.addDocument(document);
            }
        }

        private void addObjects(byte[] objects) throws IOException {
            Map<String, Field> reused = new HashMap<>();
            List<Field> document = new ArrayList<>();
            try (JsonParser parser = JSON.createParser(objects)) {
                for (; parser.nextToken() == JsonToken.START_OBJECT; document.clear()) {
                    for (String key; (key = parser.nextFieldName()) != null;) {
                        Field field = reused.computeIfAbsent(key, LuceneIndex::fieldFor);
                        if (field instanceof LongField) {
                            field.setLongValue(Instant.parse(parser.nextTextValue()).getEpochSecond());
                        } else {
                            field.setStringValue(parser.nextTextValue());
                        }
                        document.add(field);
                    }
                    writer.addDocument(document);
                }
            }
        }
    }

    /** Keywords and dates can be both searched and counted, as in mpindex. */
    private static Field fieldFor(String key) {
        return switch (key) {
            case "id" -> new StoredField(key, "");
            case "url", "language" -> new KeywordField(key, "", Field.Store.NO);
            case "date" -> new LongField(key, 0, Field.Store.NO);
            default -> new TextField(key, "", Field.Store.NO);
        };
    }

    private static List<Piece> cut(Path folder, IndexWriter writer) throws IOException {
        List<Piece> pieces = new ArrayList<>();
        try (var files = Files.list(folder)) {
            for (Path file : files.sorted().toList()) {
                try (var input = new RandomAccessFile(file.toFile(), "r")) {
                    for (long start = 0; start < input.length(); start = input.getFilePointer()) {
                        input.seek(Math.min(start + PIECE_BYTES, input.length()));
                        skipLine(input);
                        pieces.add(new Piece(file, start, input.getFilePointer(), writer));
                    }
                }
            }
        }
        return pieces;
    }

    private static void skipLine(RandomAccessFile input) throws IOException {
        byte[] block = new byte[1 << 16];
        for (int size; (size = input.read(block)) > 0;) {
            for (int i = 0; i < size; i++) {
                if (block[i] == '\n') {
                    input.seek(input.getFilePointer() - size + i + 1);
                    return;
                }
            }
        }
    }

    public static void main(String[] arguments) throws Exception {
        var config = new IndexWriterConfig(new StandardAnalyzer(CharArraySet.EMPTY_SET));
        config.setOpenMode(IndexWriterConfig.OpenMode.CREATE).setRAMBufferSizeMB(2048).setUseCompoundFile(false);
        config.getMergePolicy().setNoCFSRatio(0);
        try (var writer = new IndexWriter(FSDirectory.open(Path.of(arguments[1])), config);
             var threads = Executors.newFixedThreadPool(Integer.parseInt(arguments[2]))) {
            for (var piece : threads.invokeAll(cut(Path.of(arguments[0]), writer))) {
                piece.get();
            }
            // Closing would write the threads' buffers one after the other.
            Callable<Boolean> flush = writer::flushNextBuffer;
            for (var buffer : threads.invokeAll(Collections.nCopies(Integer.parseInt(arguments[2]), flush))) {
                buffer.get();
            }
            if (arguments[3].equals("merged")) {
                writer.forceMerge(1);
            }
            System.out.println(writer.getDocStats().numDocs);
        }
    }
}
