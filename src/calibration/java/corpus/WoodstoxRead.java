package corpus;

import com.ctc.wstx.stax.WstxInputFactory;
import java.io.IOException;
import java.io.StringReader;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/** Reads XML with attributes, a namespace and entities. */
public class WoodstoxRead extends Dialled {
    private final WstxInputFactory factory = new WstxInputFactory();
    private String xml;

    @Override
    int prepare() {
        Words words = new Words();
        xml = "<list xmlns:a='urn:a'>"
                + Words.repeat(400, i -> "<a:item id='" + i + "' n='1'>" + words.sentence(6) + " &amp; more</a:item>")
                + "</list>";
        return 400;
    }

    @Override
    int work() throws IOException {
        try {
            XMLStreamReader reader = factory.createXMLStreamReader(new StringReader(xml));
            int sum = 0;
            while (reader.hasNext()) {
                if (reader.next() == XMLStreamReader.START_ELEMENT && reader.getAttributeCount() > 0) {
                    sum += Integer.parseInt(reader.getAttributeValue(1));
                }
            }
            reader.close();
            return sum;
        } catch (XMLStreamException e) {
            throw new IOException(e);
        }
    }

    @Override
    int editedWork() throws IOException {
        try {
            XMLStreamReader reader = factory.createXMLStreamReader(new StringReader(xml));
            int sum = 0;
            while (reader.hasNext()) {
                sum += reader.next() == XMLStreamReader.START_ELEMENT ? count(reader) : 0;
            }
            reader.close();
            return sum;
        } catch (XMLStreamException e) {
            throw new IOException(e);
        }
    }

    private static int count(XMLStreamReader reader) {
        return reader.getAttributeCount() == 0 ? 0 : Integer.parseInt(reader.getAttributeValue(1));
    }
}
