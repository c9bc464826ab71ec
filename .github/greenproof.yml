# yaml-language-server: $schema=../docs/policy.schema.json
version: 1
workflows: {require: [ci.yml]}
# Tests keep the manual true, so no path is exempt.
exempt: []
