version: 1
engines:
  primary:
    type: remote_api
    provider: anthropic
    model: claude-sonnet-5-5
    api_key_env: ANTHROPIC_API_KEY
  cheap:
    base_url: https://api.example.com/v1
    model: cheap-model
    api_key_env: CHEAP_API_KEY
    timeout: 60
    context_window: 128000
    price: {input: 0.3, cache_read: 0.03, output: 1.2}
    cache_ttl: 5m
    headers: {X-Team: tools, X-Auth: "Bearer ${GATEWAY_TOKEN}"}
    stream: false
  local: {type: local_service, base_url: "http://127.0.0.1:1/v1", model: local-model}
routing:
  default: primary
  simple_tasks: cheap
  sensitive: local
  fallback: [cheap, local]
privacy:
  sensitive: ["customers/**"]
permissions: {mode: plan, allow: ["shell(go test*)"], deny: ["shell(git push*)"]}
budget: {session_usd: 2.5, day_usd: 10}
effort: high
idle_spending: false
hooks:
  PostToolUse:
    - matcher: edit|write
      hooks: [{command: gofmt -l ., timeout: 30}]
