// How real servers, and the database drivers and tools inside them, are configured. Every secret is a made-up canary.
// Most of the plain variables' names are from Docker's MCP registry (github.com/docker/mcp-registry).
import { seeded } from "../../support/random.ts";

const env = (text) => ({ env: { [text.slice(0, text.indexOf("="))]: text.slice(text.indexOf("=") + 1) } });
const args = (...words) => ({ args: words });
const url = (address) => ({ url: address });
const header = (name, value) => ({ url: "https://mcp.service.example/mcp", headers: { [name]: value } });
const variables = (names, value) => names.split(/\s+/).map((name) => env(`${name}=${value}`));
const lines = (text) => text.split(/\s*\n\s*/).map(env);

/** `<key>`, `<hex>`, `<uuid>`, `<base64>` and `<password>` stand for a canary of that kind, perhaps after a prefix. */
export const SECRET_SHAPES = [
  ...variables(
    `AWS_SESSION_TOKEN APIFY_TOKEN ASTRA_DB_APPLICATION_TOKEN CONFLUENCE_API_TOKEN JIRA_PERSONAL_TOKEN BRAVE_API_KEY
     AUDIENSE_CLIENT_SECRET TWITTER_BEARER_TOKEN BITREFILL_API_SECRET CDATA_PAT DESCOPE_MANAGEMENT_KEY HUB_PAT_TOKEN
     GITHUB_PERSONAL_ACCESS_TOKEN KBC_STORAGE_TOKEN LINKEDIN_COOKIE API_KEY_API_KEY OKTA_PRIVATE_KEY SECRET_KEY
     RAZORPAY_KEY_SECRET SENTRY_AUTH_TOKEN VL_INSTANCE_BEARER_TOKEN uberall.access_token CHANNEL_ACCESS_TOKEN`,
    "<key>",
  ),
  ...variables("QUANTCONNECT_API_TOKEN BUGSNAG_PROJECT_API_KEY DD_APP_KEY AMAP_MAPS_KEY SECRET_KEY_BASE", "<hex>"),
  ...variables("EXA_API_KEY PROXMOX_TOKEN_VALUE HEROKU_API_KEY VAULT_SECRET_ID", "<uuid>"),
  ...variables("AWS_SECRET_ACCESS_KEY AZURE_STORAGE_KEY COSMOSDB_PRIMARY_KEY", "<base64>"),
  ...variables(
    `CLICKHOUSE_PASSWORD CRDB_PWD CB_PASSWORD ORACLE_PASSWORD MYSQL_PWD MYSQL_PASS DB_PW PGPASSWORD REDIS_PWD
     SNOWFLAKE_PRIVATE_KEY_PASSPHRASE DB_PASSWORD_STAGING`,
    "<password>",
  ),
  ...lines(`OPENAI_API_KEYS=<key>,<key>,<key>
    API_KEYS=["<key>","<key>"]
    NEO4J_AUTH=neo4j/<password>
    BASIC_AUTH=admin:<password>
    DATABASE_URI=postgresql://shop:<password>@localhost:5432/shop
    MDB_MCP_CONNECTION_STRING=mongodb+srv://shop:<password>@cluster0.mongodb.example/shop?retryWrites=true
    REDIS_URL=rediss://:<key>@cache.example:6380/0
    DB_URL=mssql+pymssql://sa:<password>@db.example/shop
    AMQP_URL=amqps://worker:<key>@broker.example/vhost
    HTTPS_PROXY=http://me:<password>@proxy.example:3128
    JDBC_URL=jdbc:postgresql://db.example/shop?user=shop&password=<key>&ssl=true
    JDBC_URL=jdbc:sqlserver://db.example:1433;databaseName=shop;user=sa;password=<password>;encrypt=true
    CONNECTION_STRING=Host=db;Username=a;Password=<password>
    CONNECTION_STRING=Server=.;Database=shop;User Id=sa;Password="<password>";TrustServerCertificate=True
    ODBC_CONNECTION=Driver={ODBC Driver 18 for SQL Server};Server=db;UID=sa;PWD={<password>}
    ConnectionStrings__Default=Data Source=db;User ID=sa;Pwd=<password>;
    AZURE_STORAGE_CONNECTION_STRING=DefaultEndpointsProtocol=https;AccountName=shop;AccountKey=<base64>;EndpointSuffix=core.windows.net
    SERVICEBUS_CONNECTION=Endpoint=sb://shop.servicebus.example/;SharedAccessKeyName=Root;SharedAccessKey=<base64>
    APPLICATIONINSIGHTS_CONNECTION_STRING=InstrumentationKey=<uuid>;IngestionEndpoint=https://in.example/
    REDIS_CONNECTION=cache.example:6380,password=<base64>,ssl=True
    PG_CONNINFO=host=db port=5432 user=shop password=<password> dbname=shop
    MYSQL_DSN=root:<password>@tcp(db.example:3306)/shop
    ORACLE_CONNECTION_STRING=scott/<password>@db.example:1521/orcl
    SENTRY_DSN=https://<hex>@o1.ingest.sentry.example/42
    GIT_REMOTE=https://<key>@git.example/team/shop.git
    GIT_REMOTE=https://oauth2:<key>@git.example/team/shop.git
    BLOB_URL=https://shop.blob.example/data?sv=2022-11-02&sp=r&sig=<key>
    SLACK_WEBHOOK_URL=https://hooks.slack.example/services/T0123/B0123/<key>
    RPC_URL=https://mainnet.infura.example/v3/<hex>
    OPENAPI_MCP_HEADERS={"Authorization": "Bearer <key>", "Notion-Version": "2022-06-28"}
    API_HEADERS={"X-Api-Key":"<key>","Accept":"application/json"}
    API_HEADERS=Authorization:Bearer <key>,X-Api-Key:<key>
    OTEL_EXPORTER_OTLP_HEADERS=x-honeycomb-dataset=shop,api-key=<key>
    VL_INSTANCE_HEADERS=AccountID=12,X-Auth-Token=<key>
    SERVICE_ACCOUNT={"type":"service_account","client":{"client_secret":"<key>"}}
    DATABASES=[{"host":"db","user":"shop","password":"<password>"}]
    JAVA_TOOL_OPTIONS=-Xmx1g -Djavax.net.ssl.trustStorePassword=<password>
    SITE_COOKIES=theme=dark; li_at=<key>; lang=en`),
  args("-Ddb.password=<password>", "-jar", "server.jar"),
  args("--spring.datasource.password=<password>"),
  args("--auth-token", "<key>"),
  args("--access-token=<key>"),
  args("--figma-api-key=<key>", "--stdio"),
  args("--apiKey", "<key>"),
  args("--key", "<uuid>"),
  args("-k", "<key>"),
  args("-uroot", "-p<key>"),
  args("-u", "admin:<password>"),
  args("start", "<key>"),
  args("ACCOUNT_SID/API_KEY:<key>"),
  args("--config", '{"apiKey":"<key>"}'),
  args("--config", '{"connection":{"url":"mysql://root:<key>@db/shop"},"root":"${workdir}"}'),
  args('--headers={"X-Auth-Token":"<key>"}'),
  args("postgresql://shop:<password>@localhost/${sandbox_id}"),
  args("--connection-string", "Server=db;User Id=sa;Password=<password>;"),
  args("--dsn=sqlserver://sa:<password>@db:1433/shop"),
  args("mcp-remote", "https://mcp.service.example/sse", "--header", "Authorization:Bearer <key>"),
  args("mcp-remote", "https://mcp.service.example/mcp?tavilyApiKey=<key>"),
  args("--header", "Cookie: lang=en; sessionid=<key>"),
  args("--static-oauth-client-info", '{ "client_id": "shop", "client_secret": "<key>" }'),
  args("run", "-i", "--rm", "-e", "GRAFANA_API_KEY=<key>", "mcp/grafana"),
  args("run", "--env=MYSQL_PWD=<password>", "mysql"),
  args("-c", "API_TOKEN=<key> exec server --password '<password>'"),
  url("https://mcp.zapier.example/api/mcp/s/<key>/mcp"),
  url("https://mcp.firecrawl.example/<fc-hex>/v2/mcp"),
  url("https://mcp.pipedream.example/<uuid>/slack"),
  url("https://mcp.exa.example/mcp?exaApiKey=<uuid>"),
  url("https://server.smithery.example/exa/mcp?api_key=<uuid>&profile=daily"),
  url("https://shop.azurewebsites.example/runtime/webhooks/mcp/sse?code=<key>"),
  url("https://me:<password>@mcp.service.example/mcp"),
  header("Authorization", "Bearer <key>"),
  header("Authorization", "Token token=<key>"),
  header("Authorization", "Basic <login>"),
  header("X-API-Key", "<key>"),
  header("CONTEXT7_API_KEY", "<ctx7sk-uuid>"),
  header("PRIVATE-TOKEN", "<key>"),
  header("Ocp-Apim-Subscription-Key", "<hex>"),
  header("CF-Access-Client-Secret", "<hex>"),
  header("x-functions-key", "<base64>"),
  header("Cookie", "theme=dark; connect.sid=<key>; csrftoken=<key>"),
];

/** These are ids, and no secrets. They look random all the same, so a pack ships them only if `redact.keep` says so. */
export const RANDOM_IDS = lines(`FIREWALLA_BOX_ID=1eb71e38-3a95-4371-8903-ace24c83ab49
  AZURE_TENANT_ID=72f1c0de-86f1-41af-91ab-2d7cd0aa0b47
  CLOUDFLARE_ACCOUNT_ID=023e105f4ecef8ad9ca31a8372d0c353
  SPREADSHEET_ID=1BxiMVs0XRA5nFMdKvBdBZjgmUUqptlbs74OgvE2
  TOKEN_ADDRESS=0x6b175474e89094c44da98b954eedeac495271d0f`);

export const ORDINARY_SHAPES = [
  ...lines(`JIRA_PROJECT_KEY=INFRASTRUCTURE
    SONARQUBE_PROJECT_KEY=acme_billing-service
    CONFLUENCE_SPACE_KEY=ENGINEERINGWIKI
    SORT_KEY=created_at_descending
    PRIMARY_KEY=customer_identifier
    PARTITION_KEY=tenant_region_code
    ROUTING_KEY=orders.created.europe
    S3_KEY=reports/2024/q3-summary.csv
    KEY_PREFIX=production/uploads/
    CACHE_KEY=user-profile-cache-v2
    AUTH_USERNAME=service-account-reader
    AUTH_TYPE=client_credentials
    AUTH_PROVIDER=azure-active-directory
    OAUTH_SCOPES=https://www.googleapis.example/auth/drive.readonly
    OAUTH_REDIRECT_URI=http://localhost:3000/oauth2callback
    TOKEN_SYMBOL=WRAPPEDBITCOIN
    TOKEN_URL=https://login.example/oauth2/token
    MAX_TOKENS=128000
    TOKENIZER=cl100k_base_encoding
    SECRET_NAME=prod/shop/database
    PASSWORD_POLICY=minimum-length-twelve
    API_KEY_HEADER=X-Shop-Api-Key
    SESSION_NAME=telegram_session_main
    KEYWORDS=invoices,receipts,statements
    GOOGLE_APPLICATION_CREDENTIALS=/Users/slim/.config/gcloud/application_default-credentials.json
    GMAIL_CREDENTIALS=config/gmail-credentials.json
    GDRIVE_CREDENTIALS=C:\\Users\\me\\gdrive-server-credentials.json
    SSH_PRIVATE_KEY=~/.ssh/id_ed25519
    TEMPORAL_TLS_CLIENT_KEY_PATH=/certs/client.key
    TEMPORAL_TLS_CLIENT_CERT_PATH=/certs/client.pem
    MVX_WALLET=absolute/path/to/someWallet.pem
    PROXMOX_TOKEN_NAME=reporting-token
    PROXMOX_USER=root@pam
    PROXMOX_HOST=192.168.1.100
    OKTA_KEY_ID=0oa12345bcde
    OKTA_ORG_URL=https://your-org.okta.example
    OKTA_SCOPES=okta.users.read okta.groups.read
    OKTA_LOG_FILE=/mnt/log_path/okta.log
    ALFRESCO_HOST=http://localhost:8080
    AWS_REGION=ap-southeast-2
    AWS_PROFILE=data-engineering
    KENDRA_INDEX_ID=your-kendra-index-id
    TOOLS=actors,docs,apify/rag-web-browser
    CONFLUENCE_URL=https://your-company.atlassian.example/wiki
    JIRA_USERNAME=your.email@company.example
    BEDROCK_MODEL_IMPORT_S3_BUCKET=your-model-bucket
    STORAGE_LENS_MANIFEST_LOCATION=s3://bucket-name/storage-lens/manifests/
    MEMCACHED_HOST=your-memcached-endpoint.cache.amazonaws.example
    CAMUNDA_HOST=http://host.docker.internal:8080/
    CLICKHOUSE_HOST=sql-clickhouse.clickhouse.example
    CRDB_DATABASE=defaultdb
    CRDB_SSL_MODE=verify-full
    CB_CONNECTION_STRING=couchbases://cb.example.com
    CB_USERNAME=Administrator
    CB_BUCKET_NAME=travel-sample
    DEVHUB_BASE_URL=https://yourbrand.cloudfrontend.example
    FIRECRAWL_API_URL=https://api.firecrawl.example/v1
    FIRECRAWL_RETRY_MAX_DELAY=30000
    FIREWALLA_MSP_ID=yourdomain.firewalla.example
    SCHEMA_REGISTRY_URL=http://localhost:8081
    KBC_WORKSPACE_SCHEMA=WORKSPACE_1043887
    USER_AGENT=Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko)
    NEO4J_URI=bolt://localhost:7687
    NEO4J_MCP_SERVER_ALLOW_ORIGINS=example.com,www.example.com
    OPIK_API_BASE_URL=https://www.comet.example/opik/api
    ORACLE_CONNECTION_STRING=hostname:1521/servicename
    ORACLE_USER=readonly_user
    QUANTCONNECT_USER_ID=12345678
    TEMPORAL_HOST=localhost:7233
    VECTRA_BASE_URL=https://123456789.ab1.portal.vectra.example
    MCP_DISABLED_TOOLS=hits,facets
    KITE_REDIRECT_URL=http://localhost:3000/redirect
    SLACK_TEAM_ID=T01234567
    SLACK_CHANNEL_IDS=C01234567, C76543210
    GITHUB_TOOLSETS=repos,issues,pull_requests,code_security
    GITLAB_API_URL=https://gitlab.example/api/v4
    MEMORY_FILE_PATH=/data/knowledge-graph.jsonl
    EMBEDDING_MODEL=sentence-transformers/all-MiniLM-L6-v2
    OPENAI_MODEL=gpt-4o-mini-2024-07-18
    COLLECTION_NAME=customerSupportArticles
    DATABASE_URI=postgresql://reader@localhost:5432/shop?sslmode=require
    CONNECTION_STRING=Server=localhost;Database=Northwind;Integrated Security=True
    PUPPETEER_LAUNCH_OPTIONS={"headless":false,"args":["--no-sandbox"]}
    TZ=America/Argentina/Buenos_Aires`),
  args("@modelcontextprotocol/server-filesystem"),
  args("awslabs.aws-documentation-mcp-server@latest"),
  args("ghcr.io/github/github-mcp-server:v0.20.1"),
  args("--db-path", "/mcp/db.sqlite"),
  args("--repository", "/home/me/projects/shop-frontend"),
  args("--local-timezone=America/New_York"),
  args("--transport=streamable-http"),
  args("--access-mode=unrestricted"),
  args("--auth", "/etc/shop/auth-settings"),
  args("--auth-method", "service-principal"),
  args("--project-key", "PLATFORMTOOLS"),
  args("--key-file", "./secrets/service-account.json"),
  args("--tools=customers.create,invoices.read"),
  args("-e", "GITHUB_PERSONAL_ACCESS_TOKEN"),
  args("-v", "/Users/me/Desktop:/projects/Desktop"),
  args("--mount", "type=bind,src=/Users/me/data,dst=/projects/data"),
  args("-Dspring.ai.mcp.server.stdio=true"),
  args("--config", '{"sortKey":"last_modified_time","maxResults":20}'),
  args("git+https://github.example/oraios/serena"),
  url("https://api.githubcopilot.example/mcp/x/repos/readonly"),
  url("https://mcp.supabase.example/mcp?read_only=true&features=database,docs"),
  header("Notion-Version", "2022-06-28"),
  header("X-MCP-Toolsets", "repos,issues,pull_requests"),
  header("Accept", "application/json, text/event-stream"),
];

/** A server for each shape with fresh canaries in it, and those canaries. */
export function planted(seed) {
  const { pick, below } = seeded(seed);
  const draw = (alphabet, length) => Array.from({ length }, () => pick([...alphabet])).join("");
  const letters = "abcdefghijklmnopqrstuvwxyz";
  const hex = (length) => draw("0123456789abcdef", length);
  const words = () => pick(["Winter", "tiger", "Maple", "orange", "Castle", "river"]) + pick(["-", "_", "."]);
  const kinds = {
    key: () => draw(`${letters}${letters.toUpperCase()}0123456789`, 24 + below(24)),
    hex: () => hex(32),
    uuid: () => [8, 4, 4, 4, 12].map(hex).join("-"),
    base64: () => Buffer.from(hex(64), "hex").toString("base64"),
    password: () => `${words()}${words()}${1000 + below(9000)}${pick(["!", "", "*"])}${draw(letters, 3)}`,
  };
  return SECRET_SHAPES.map((shape) => {
    const canaries = [];
    const text = JSON.stringify(shape).replace(/<(\w+-)?(\w+)>/g, (_, prefix = "", kind) => {
      canaries.push(prefix + (kinds[kind] ?? kinds.password)());
      return kind === "login" ? btoa(`admin:${canaries.at(-1)}`) : canaries.at(-1);
    });
    return { shape: JSON.stringify(shape), server: asServer(JSON.parse(text)), canaries };
  });
}

export const asServer = (shape) => (shape.url ? shape : { command: "server", ...shape });

/** The value that a shape is about: its variable's, its header's, its URL or its last argument. */
export const mainValueOf = ({ env, headers, url, args }) =>
  Object.values(env ?? headers ?? {})[0] ?? url ?? args.at(-1);

/** All that a careless server could echo of its own settings. */
export const textsOf = ({ env = {}, headers = {}, url = "", args = [] }) => [
  ...Object.entries({ ...env, ...headers }).map(([name, value]) => `${name}=${value}`),
  ...args,
  url,
];
