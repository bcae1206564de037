package corpus;

import freemarker.template.Configuration;
import freemarker.template.Template;
import freemarker.template.TemplateException;
import java.io.IOException;
import java.io.StringWriter;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Fills a template with a list. */
public class FreemarkerRender extends Dialled {
    private Template template;
    private Map<String, Object> model;

    @Override
    int prepare() throws IOException {
        Words words = new Words();
        List<Map<String, Object>> rows = IntStream.range(0, 300)
                .mapToObj(i -> Map.<String, Object>of("id", i, "name", words.next()))
                .toList();
        model = Map.of("rows", rows);
        template = new Template(
                "rows",
                "<#list rows as row><#if row.id % 2 == 0>+<#else>-</#if>${row.id?c} ${row.name?upper_case};</#list>",
                new Configuration(Configuration.VERSION_2_3_34));
        return rows.stream()
                .mapToInt(row -> ("+" + row.get("id") + " " + row.get("name") + ";").length())
                .sum();
    }

    @Override
    int work() throws IOException {
        StringWriter page = new StringWriter();
        try {
            template.process(model, page);
        } catch (TemplateException e) {
            throw new IOException(e);
        }
        return page.getBuffer().length();
    }

    @Override
    int editedWork() throws IOException {
        StringWriter page = new StringWriter();
        try {
            template.createProcessingEnvironment(model, page).process();
        } catch (TemplateException e) {
            throw new IOException(e);
        }
        return page.getBuffer().length();
    }
}
