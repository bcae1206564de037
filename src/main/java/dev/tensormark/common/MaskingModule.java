package dev.tensormark.common;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.module.SimpleModule;
import java.io.IOException;

/** Makes Jackson mask the secrets in every text that it writes, before it is escaped. */
public final class MaskingModule extends SimpleModule {
    private static final long serialVersionUID = 1L;

    public MaskingModule() {
        addSerializer(String.class, new JsonSerializer<>() {
            @Override
            public void serialize(String text, JsonGenerator json, SerializerProvider provider) throws IOException {
                json.writeString(Secrets.inText(text));
            }
        });
    }
}
