# npm package opencode-ai.
setup: |
  mkdir -p ~/.config/opencode
  cat >~/.config/opencode/opencode.json <<END
  {"model":"anthropic/$MODEL","permission":"allow","autoupdate":false,
   "provider":{"anthropic":{"options":{"baseURL":"$BASE_URL/v1"}}}}
  END
env: [ANTHROPIC_API_KEY=dummy]
command: [opencode]
headless: [run]
tools:
  run: {name: bash, args: {command: $command}}
  read: {name: read, args: {filePath: $abs}}
  range: {name: read, args: {filePath: $abs, offset: $start, limit: $count}}
  edit: {name: edit, args: {filePath: $abs, oldString: $old, newString: $new}}
  write: {name: write, args: {filePath: $abs, content: $new}}
  grep: {name: grep, args: {pattern: $pattern, path: $abs}}
  glob: {name: glob, args: {pattern: $pattern}}
