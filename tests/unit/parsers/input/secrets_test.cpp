// Secrets are put together at run time, so that no scanner takes this file for a leak. In the
// tables, `§` stands for the secret.

#include "base/pattern.h"
#include "base/text.h"
#include "faultline/error.h"
#include "tests/support/logs.h"

namespace faultline {
namespace {

std::string made_up_secret(int repeats = 3) {
  std::string secret;
  for (int i = 0; i < repeats; ++i) secret += "a1b2c3d4";
  return secret;
}

std::string masked_text(const std::string& log, const Rules& rules = {}) {
  std::string kept;
  triaged_in_chunks(log + "\n", 1000,
                    {.rules = rules, .on_text = [&](std::string_view lines) { kept += lines; }});
  kept.pop_back();
  return kept;
}

void expect_masked(std::string_view shape, std::string_view secret, const Rules& rules = {}) {
  static const Pattern tag(R"(\*\*\*(?:[g-z]{6}|\d+)?)");
  std::string masked = masked_text(replace_all(shape, "§", secret), rules);
  EXPECT_EQ(masked_text(masked, rules), masked) << "a second reading changes it";
  tag.replace(masked, "§");
  EXPECT_EQ(masked, shape) << "with " << secret;
}

TEST(Secrets, AValueIsMaskedIfItsNameSaysSecret) {
  for (const std::string_view shape : {"PGPASSWORD=§ psql -h db",
                                       "+ export MY_API_TOKEN=§",
                                       "++ DB_PASS='§'",
                                       "a token is here, API_K_EY=§",
                                       "a token is here, sec_ret=§",
                                       "declare -x AWS_SESSION_TOKEN=\"§\"",
                                       "docker run -e \"POSTGRES_PASSWORD=§\" -e A=1",
                                       "2025-03-01T10:00:00.1Z   DATABASE_PASSWORD: §",
                                       "  password: § # for CI",
                                       "password = §",
                                       R"({"SecretAccessKey": "§", "Expiration": "soon"})",
                                       "{'api_key': '§'}",
                                       R"({"password"=>"§"})",
                                       "host=db password=§ sslmode=off",
                                       "//npm.example.org/:_authToken=§",
                                       "AccountName=kiln;AccountKey=§;EndpointSuffix=example.org",
                                       "Server=db;Pwd=§;",
                                       "GET /pots?token=§&page=2",
                                       "mvn -Ddb.password=§ test",
                                       "login --password § --verbose",
                                       "['login', '--password', '§']",
                                       "<password>§</password>",
                                       "DB_PASSWORD_2=§",
                                       "NEXUS_PSW=§",
                                       "    [password] => §",
                                       "- name: DB_PASSWORD\n  value: §\n- name: A\n  value: b",
                                       "  \"name\": \"API_TOKEN\",\n  \"value\": \"§\"",
                                       R"(<property name="db.password" value="§"/>)",
                                       "os.environ['CLIENT_SECRET'] = '§'"}) {
    for (const std::string& secret :
         {std::string("glaze"), concat({"gl@ze", "-77!x"}), made_up_secret() + "/+x=="}) {
      expect_masked(shape, secret);
    }
  }
  expect_masked("+ PGPASSWORD='§' psql", R"(it'\''s a pot)");
  expect_masked("+ export 'PGPASSWORD=§'", "two words");
}

TEST(Secrets, AVagueNameNeedsAValueLikeACredential) {
  for (const std::string_view shape :
       {"token: §", "token = '§'", "deploy --token §", "NUGET_KEY=§", "API_TOKEN_PROD=§",
        "GITHUB_PAT=§", "client-key-data: §", "ENV API_TOKEN §",
        "machine example.org login ci password §", "{User:ci Password:§}",
        "CREATE USER ci PASSWORD '§';", "> Cookie: theme=dark; session=§", R"("auth": "§")",
        "https://example.org/a?sv=1&sig=§"}) {
    expect_masked(shape, made_up_secret());
    const std::string plain = replace_all(shape, "§", "comma");
    EXPECT_EQ(masked_text(plain), plain);
  }
}

TEST(Secrets, TokensAreMaskedByTheirShapeOrPlace) {
  expect_masked("using §.", "flt_" + made_up_secret(6));
  expect_masked("using §.", concat({"xapp", "-1-", made_up_secret()}));
  expect_masked(concat({"POST https://hooks.", "slack.com/services/§ failed"}),
                "T01/B01/" + made_up_secret());
  expect_masked("Max retries exceeded with url: /services/§ (Caused by",
                "T0123ABC/B0123ABC/" + made_up_secret());
  expect_masked("::add-mask::§", "glaze-77");
  expect_masked("https://ada@example.org:§@example.org/a", "glaze");
  expect_masked("https://§:§@example.org/a", "QxGlZaeWrT7kpNb");
  expect_masked("amqp://ci:§@queue", "123/glaze");
  expect_masked("git clone https://§@example.org/a.git", made_up_secret());
  expect_masked("git clone https://§:§@example.org/a.git", made_up_secret());
  expect_masked("curl -u §: https://example.org", made_up_secret());
  for (const std::string_view shape :
       {"postgres://ci:§@db:5432/shop", "https://ada.l:§@example.org/a", "curl -sSu ci:§ -o a",
        "+ curl --user 'ci:§' example.org", "Command '['curl', '-u', 'ci:§']' failed",
        "docker login -u ci -p § example.org", "mysql -uroot -p§ shop", "redis://:§@cache",
        "openssl rsa -passin pass:§"}) {
    for (const std::string_view secret : {"glaze", "gl/az/e", "/glaze"}) {
      expect_masked(shape, secret);
    }
  }
}

TEST(Secrets, AreMaskedThroughColourAndEscapes) {
  for (const std::string_view shape :
       {"\x1b[36mPGPASSWORD\x1b[0m=\x1b[1m§\x1b[0m", "^[[36;1mPGPASSWORD=§^[[0m",
        R"({"log":"  password: §\n","stream":"stdout"})",
        R"({"log":"\u001b[1m\"password\"\u001b[0m: \"§\"\r\n","stream":"stdout"})",
        R"(body: "{\\\"password\\\":\\\"§\\\"}")", R"("https:\/\/ci:§@example.org\/a")",
        R"("/a?b=1\u0026password=§\u0026c=2")",
        R"(<failure message="{&quot;password&quot;: &quot;§&quot;}" type="E"/>)",
        R"(<failure message="bad password=&quot;§" type="E"/>)",
        "<system-out>/a?password=§&amp;b=1&#10;API_TOKEN=§</system-out>",
        "<system-out><![CDATA[PGPASSWORD=§]]></system-out>", "API_TOKEN=#x1B[1m§#x1B[0m"}) {
    expect_masked(shape, "glaze");
  }
  expect_masked("<a>password=&apos;§&apos;</a>", "gl&amp;a&lt;ze");
  expect_masked("found \x1b[31m§ here", "ghp_\x1b[m" + made_up_secret(5));
  expect_masked(R"("first\n§")", "ghp_" + made_up_secret(5));
}

TEST(Secrets, CodeAndErrorsStayReadable) {
  for (const std::string line : {"    token = next(stream)",
                                 "    self.password = password",
                                 "    password = args.pw",
                                 "connect(user=user, password=password)",
                                 "    password: str",
                                 "secret=load_secret(path)",
                                 "assert token == 'name'",
                                 "SECRET_KEY = os.environ['SECRET_KEY']",
                                 "SyntaxError: Unexpected token: '}'",
                                 "Invalid password: too short",
                                 "error: secret: gone",
                                 "Token(type='name', token='endfor')",
                                 "test syntax::token::text ... ok",
                                 "test_reset_password: FAILED",
                                 "PASS: test_kiln",
                                 "PWD=/home/kiln",
                                 "max_tokens=4096",
                                 "PGPASSWORD=$PG_PASSWORD psql",
                                 "  API_TOKEN: ${{ secrets.API_TOKEN }}",
                                 "export API_TOKEN=[secure]",
                                 "  id-token: write",
                                 "MYSQL_ALLOW_EMPTY_PASSWORD=yes",
                                 "Culture=neutral, PublicKeyToken=b77a5c561934e089",
                                 "CACHE_KEY=linux-3f2a9c1d4e5b",
                                 "the --password option is needed",
                                 R"(<error message="Password:" type="Prompt"/>)",
                                 R"({"log":"Password:","stream":"stdout"})",
                                 R"({"password": "This field is required."})",
                                 "http://localhost:4873/@kiln/glaze",
                                 "git+ssh://git@example.org:kiln/glaze.git@v1",
                                 "https://kiln@example.org/a",
                                 "docker://kiln:3.18@sha256:0123abcd",
                                 "file://C:/kiln/node_modules/@pots/glaze",
                                 "jdbc:postgresql://db:5432/shop?user=ci@example.org",
                                 "API_TOKEN_FILE=secrets/token2.txt",
                                 "  password Sha256Digest",
                                 "  password SHA256Digest",
                                 "deleted secret kiln-token-x7k2p9",
                                 "- name: LOG_LEVEL\n  value: debug",
                                 "curl example.org | docker run -u 1000:1000",
                                 "curl -u $USER:$PASSWORD example.org"}) {
    EXPECT_EQ(masked_text(line), line);
  }
}

TEST(Secrets, ASettingOrACommandHasNoTag) {
  EXPECT_EQ(
      masked_text("+ login password=glaze\nPGPASSWORD=glaze psql\n  \"password\": \"glaze\","),
      "+ login password=***\nPGPASSWORD=*** psql\n  \"password\": \"***\",");
}

TEST(Secrets, TestsThatDifferOnlyInOneStayApart) {
  for (const std::string_view name :
       {"test_login[password=§]", "TestLogin/API_TOKEN=§", "test_open[db://ci:§@host]"}) {
    const LogReport report =
        triaged(concat({"<testsuite>\n<testcase name=\"", replace_all(name, "§", "glaze"),
                        "\"><failure message=\"refused\"/></testcase>\n<testcase name=\"",
                        replace_all(name, "§", "slip"), "\"/>\n</testsuite>\n"}));
    ASSERT_EQ(report.failures.size(), 1);
    EXPECT_FALSE(report.failures[0].flaky) << name;
    EXPECT_THAT(report.failures[0].test, Not(HasSubstr("glaze")));
    EXPECT_EQ(report.results.size(), 1);
  }
}

TEST(Secrets, ErrorsStayApartUnlessOnlyAGeneratedValueDiffers) {
  const auto signature_with = [](const std::string& value) {
    return cause_of(triaged("fatal: the server refused password=" + value + "\n",
                            {.outcome = Outcome::failed}))
        .signature;
  };
  EXPECT_NE(signature_with("glaze"), signature_with("slip"));
  EXPECT_EQ(signature_with(made_up_secret(2)), signature_with(made_up_secret(3)));
}

TEST(Secrets, AUserMayAddKinds) {
  const Rules rules = Rules::parse(R"(
[[secret]]
pattern = 'kiln-\d{6}'
literals = ["kiln-"]
[[secret]]
pattern = 'PIN (?P<secret>\S+)'
)",
                                   "test.toml");
  expect_masked("using § and §", "kiln-204918", rules);
  expect_masked("first\nthe PIN \x1b[1m§\x1b[0m is wrong\nlast", "2049", rules);
  EXPECT_THAT([] { Rules::parse("[[secret]]\npattern = 'a*'\n", "test.toml"); },
              testing::ThrowsMessage<Error>(HasSubstr("test.toml:2")));
}

}  // namespace
}  // namespace faultline
