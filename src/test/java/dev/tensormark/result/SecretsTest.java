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

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        dbPass        | a1b                                              | ***
        DB_PW         | a1b                                              | ***
        pwd           | a1b                                              | ***
        pass          | a1b                                              | ***
        storepass     | a1b                                              | ***
        pass_word     | a1b                                              | ***
        password2     | a1b                                              | ***
        secretValue   | a1b                                              | ***
        signingKey    | a1b                                              | ***
        conn          | Server=db;Pwd=a1b                                | Server=db;Pwd=***
        conn          | Server=db; Password = a b;Port=1                 | Server=db; Password = ***;Port=1
        conn          | Server=db;Password=a b                           | Server=db;Password=***
        conn          | Password=a,b&c;Server=db                         | Password=***;Server=db
        conn          | DSN=x;PWD={a;b}}c};UID=u                         | DSN=x;PWD=***;UID=u
        conn          | AccountName=n;AccountKey=YWI=;Suffix=s           | AccountName=n;AccountKey=***;Suffix=s
        url           | jdbc:mysql://db/x?user=u&pass=a1b&ssl=1          | jdbc:mysql://db/x?user=u&pass=***&ssl=1
        url           | jdbc:oracle:thin:u/a1b@db:1521                   | jdbc:oracle:thin:***@db:1521
        dsn           | u:a1b@tcp(db:3306)/x                             | ***@tcp(db:3306)/x
        url           | postgres://u:ab/cd12@db/x                        | postgres://***@db/x
        conn          | host=h password = a1b dbname=x                   | host=h password = *** dbname=x
        conn          | Server=db;Password=a=b c;                        | Server=db;Password=***;
        url           | http://db:80/a@b                                 | http://db:80/a@b
        renderPass    | shadow                                           | shadow
        bypass        | cache                                            | cache
        pass          | two                                              | two
        firstPass     | 3                                                | 3
        tokenText     | word                                             | word
        key           | user1                                            | user1
        """)
    void masksAParameterHoweverItIsSpelt(String name, String value, String masked) {
        assertThat(Secrets.inParameter(name, value)).isEqualTo(masked);
        assertThat(Secrets.inParameter(name, masked)).isEqualTo(masked);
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

    @Test
    void aTextThatWasCleanIsMaskedOnceItsSecretIsKnown() {
        assertThat(Secrets.inText("got late-s3cr3t-77")).isEqualTo("got late-s3cr3t-77");
        Secrets.inOption("-Ddb.password=late-s3cr3t-77");
        assertThat(Secrets.inText("got late-s3cr3t-77")).isEqualTo("got ***");
    }

    @Test
    void masksAlikeAfterMoreCleanTextsThanAreKept() {
        for (int row = 0; row < 60_000; row++) {
            assertThat(Secrets.inText("r" + row)).isEqualTo("r" + row);
        }

        assertThat(Stream.of("token=abc", "r1", "token=abc").map(Secrets::inText))
                .containsExactly("token=***", "r1", "token=***");
    }
}
