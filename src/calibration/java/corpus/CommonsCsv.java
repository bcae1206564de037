package corpus;

import java.io.IOException;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;

/** Reads a table with quoted fields. */
public class CommonsCsv extends Dialled {
    private String table;

    @Override
    int prepare() {
        Words words = new Words();
        table = Words.repeat(200, i -> i + "," + words.next() + ",\"" + words.sentence(8) + ", \"\"so\"\"\",1\r\n");
        return 200;
    }

    @Override
    int work() throws IOException {
        int sum = 0;
        try (CSVParser parser = CSVParser.parse(table, CSVFormat.RFC4180)) {
            for (CSVRecord row : parser) {
                sum += Integer.parseInt(row.get(3));
            }
        }
        return sum;
    }

    @Override
    int editedWork() throws IOException {
        int sum = 0;
        try (CSVParser parser = CSVParser.parse(table, CSVFormat.RFC4180)) {
            for (CSVRecord row : parser) {
                sum += count(row);
            }
        }
        return sum;
    }

    private static int count(CSVRecord row) {
        return Integer.parseInt(row.get(row.size() - 1));
    }
}
