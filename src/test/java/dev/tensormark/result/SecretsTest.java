package dev.tensormark.result;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tensormark.common.Secrets;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SecretsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        -Dhttps.proxyPassword=a b                      | -Dhttps.proxyPassword=***
        -DAWS_SECRET_ACCESS_KEY=x                      | -DAWS_SECRET_ACCESS_KEY=***
        -DapiKey=x=y                                   | -DapiKey=***
        -Durl=jdbc:pg://db/x?user=u&password=p&ssl=1   | -Durl=jdbc:pg://db/x?user=u&password=***&ssl=1
        -Dproxy=http://user:p@ss@example.org/          | -Dproxy=http://***@example.org/
        -javaagent:a.jar=port=1,token=abc              | -javaagent:a.jar=port=1,token=***
        -Dx=ghp_madeUpMadeUpMadeUp                     | -Dx=***
        -Dtokenizer=bert                               | -Dtokenizer=bert
        -Dkeys=8                                       | -Dkeys=8
        -Dkey.size=128                                 | -Dkey.size=128
        -XX:MaxRAMPercentage=75                        | -XX:MaxRAMPercentage=75
        """)
    void masksOnlyValuesThatLookSecret(String option, String masked) {
        assertThat(Secrets.inOption(option)).isEqualTo(masked);
        assertThat(Secrets.inOption(masked)).isEqualTo(masked);
    }

    @Test
    void findsOptionsInText() {
        assertThat(Secrets.inText("key=1 with [-Xmx2g, -Dpwd=$1, -Db=2]"))
                .isEqualTo("key=1 with [-Xmx2g, -Dpwd=***, -Db=2]");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        NPM_TOKEN=abc make jar                         | NPM_TOKEN=*** make jar
        deploy --api-key abc --password='a b' -v       | deploy --api-key *** --password=*** -v
        curl -u ci:abc https://ci:abc@example.org/a    | curl -u *** https://***@example.org/a
        > Authorization: Bearer abcdefgh               | > Authorization: Bearer ***
        GET /a?access_token=abc&b=1                    | GET /a?access_token=***&b=1
        {"password": "abc"} and Password: abc1         | {"password": "***"} and Password: ***
        https://example.org/a?sig=abcdefgh             | https://example.org/a?sig=***
        models/hf_bert-base-uncased-int8.onnx          | models/hf_bert-base-uncased-int8.onnx
        tokens=512 key=left tokenizer=bert pass=two    | tokens=512 key=left tokenizer=bert pass=two
        """)
    void findsSecretsInCommandsAndLogs(String text, String masked) {
        assertThat(Secrets.inText(text)).isEqualTo(masked);
        assertThat(Secrets.inText(masked)).isEqualTo(masked);
    }

    @Test
    void aValueThatWasSeenUnderItsNameIsMaskedWithoutIt() {
        Secrets.learn(List.of("-Ddb.password=invented-41"), Map.of());

        assertThat(Secrets.inText("Logging in with invented-41.")).isEqualTo("Logging in with ***.");
    }

    @Test
    void aPathOrAPlainWordIsNotTakenForASecretElsewhere() {
        Secrets.learn(
                List.of(), Map.of("OLDPWD", "/srv/work", "APP_CREDENTIALS", "/srv/work/keys", "token", "IDENTIFIER"));

        assertThat(Secrets.inText("/srv/work/keys/m.onnx IDENTIFIER")).isEqualTo("/srv/work/keys/m.onnx IDENTIFIER");
    }

    @Test
    void aRuleStillCoversItsOwnCaseWhenBothAreMasked() {
        List<CaseId> cases = Stream.of("first", "second")
                .map(value -> new CaseId("a.B.c", "avgt", 1, Map.of("token", value)))
                .toList();
        UnaryOperator<CaseId> masks = CaseId.masking(cases);

        GateRule rule = new GateRule("c", Map.of("token", List.of("second")), 0.1, Map.of()).masked(masks);

        assertThat(cases.stream().map(masks).map(rule::covers)).containsExactly(false, true);
    }
}
