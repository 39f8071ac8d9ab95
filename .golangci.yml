version: "2"
linters:
  default: standard
  enable: [bodyclose, errorlint, modernize, unconvert]
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
