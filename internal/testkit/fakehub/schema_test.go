package fakehub_test

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/greenproof/greenproof/internal/gate/github"
	"github.com/greenproof/greenproof/internal/testkit/fakehub"
)

// TestTrafficFitsGitHubsSchema holds every call of the client, and the fake's
// answer, against generated/api.github.com.json of the npm package @octokit/openapi.
// An answer may leave fields out, but may not invent or mistype one.
func TestTrafficFitsGitHubsSchema(t *testing.T) {
	t.Parallel()
	file := os.Getenv("GREENPROOF_OPENAPI")
	if file == "" {
		t.Skip("set GREENPROOF_OPENAPI to generated/api.github.com.json of @octokit/openapi")
	}
	data, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	hub := fakehub.New()
	checker := &schemaChecker{t: t, hub: hub, requests: loadSchema(t, data, false), answers: loadSchema(t, data, true)}
	client, err := github.New(github.Options{Repo: fakehub.Repo, Token: fakehub.Token, APIURL: fakehub.APIURL, Transport: checker})
	if err != nil {
		t.Fatal(err)
	}
	callEverything(t, hub, client)
	t.Logf("%d requests and answers fit", checker.checked)
}

func callEverything(t *testing.T, hub *fakehub.Hub, client *github.Client) {
	t.Helper()
	base := hub.Push("main", fakehub.Files{"old": "same", "gone": "x"})
	head := hub.Push("fix", fakehub.Files{"old": fakehub.Removed, "new": "same", "gone": fakehub.Removed, "README.md": "new"})
	hub.OpenPull(fakehub.Pull{Branch: "fix", Labels: []string{"agent"}})
	job := fakehub.ScriptJob("test", "pytest", "").Uploading("junit", nil)
	run := hub.AddRun(fakehub.Run{SHA: head, Jobs: []fakehub.Job{job, job.Failing(), job.In(fakehub.InProgress), job.In(fakehub.Skipped), job.In(fakehub.Waiting)}})
	ctx, comment := t.Context(), hub.AddComment(7, fakehub.Maintainer, "hello")
	check := github.CheckRun{Name: "report", SHA: head, Title: "t", Summary: "s"}
	done := check
	done.Conclusion, done.Annotations = "failure", []github.Annotation{{Path: "a", Line: 1, Level: "warning", Message: "m"}}
	errOf := func(_ any, err error) error { return err }
	for _, err := range []error{
		errOf(client.Pull(ctx, 7)), errOf(client.PullsFrom(ctx, "octo:fix")), errOf(client.OpenPulls(ctx)), errOf(client.PullsWithCommit(ctx, head)),
		errOf(client.PullCommits(ctx, 7)), errOf(client.PullChange(ctx, github.Pull{Number: 7})),
		errOf(client.Commit(ctx, head)), errOf(client.Compare(ctx, base, head)), errOf(client.CanWrite(ctx, fakehub.Maintainer)),
		errOf(client.File(ctx, "README.md", "main")), errOf(client.Trees(1).At(head).Read(ctx, "new")),
		errOf(client.Runs(ctx, head)), errOf(client.Jobs(ctx, run.ID)), errOf(client.Artifacts(ctx, run.ID)),
		errOf(client.Comments(ctx, 7)), errOf(client.CreateComment(ctx, 7, "a")), errOf(client.EditComment(ctx, comment.ID, "b")),
		client.SetStatus(ctx, head, github.Status{State: github.StatusPending, Context: "c", Description: "d", URL: fakehub.WebURL}),
		errOf(client.Statuses(ctx, head, "c")), errOf(client.DisabledWorkflows(ctx)),
		errOf(client.CreateCheckRun(ctx, check)), errOf(client.CreateCheckRun(ctx, done)),
		errOf(client.OpenCheckRuns(ctx, head, "report")), client.CloseCheckRun(ctx, hub.CheckRuns(head)[0].ID, done),
	} {
		if err != nil {
			t.Error(err)
		}
	}
}

type schema struct {
	compiler *jsonschema.Compiler
	paths    map[string]any
}

func loadSchema(t *testing.T, data []byte, forAnswers bool) schema {
	t.Helper()
	var document map[string]any
	if err := json.Unmarshal(data, &document); err != nil {
		t.Fatal(err)
	}
	adapt(document, forAnswers)
	compiler := jsonschema.NewCompiler()
	compiler.DefaultDraft(jsonschema.Draft7)
	if err := compiler.AddResource("api.json", document); err != nil {
		t.Fatal(err)
	}
	return schema{compiler, document["paths"].(map[string]any)}
}

// adapt turns OpenAPI 3.0 into JSON Schema.
func adapt(node any, forAnswers bool) {
	if list, ok := node.([]any); ok {
		for _, item := range list {
			adapt(item, forAnswers)
		}
	}
	object, _ := node.(map[string]any)
	for _, child := range object {
		adapt(child, forAnswers)
	}
	kind, isSchema := object["type"].(string)
	if isSchema && object["nullable"] == true {
		object["type"] = []any{kind, "null"}
		if values, ok := object["enum"].([]any); ok && values[len(values)-1] != nil {
			object["enum"] = append(values, nil)
		}
	}
	if isSchema && forAnswers && object["properties"] != nil {
		delete(object, "required")
		object["additionalProperties"] = false
	}
	if choices, ok := object["oneOf"]; ok && forAnswers {
		object["anyOf"] = choices
		delete(object, "oneOf")
	}
}

type schemaChecker struct {
	t                 *testing.T
	hub               *fakehub.Hub
	requests, answers schema
	checked           int
}

func (c *schemaChecker) RoundTrip(r *http.Request) (*http.Response, error) {
	response, err := c.hub.RoundTrip(r)
	if err != nil {
		return nil, err
	}
	body, err := io.ReadAll(response.Body)
	response.Body = io.NopCloser(bytes.NewReader(body))
	c.check(c.answers, r, "responses/"+strconv.Itoa(response.StatusCode), body)
	if writes := c.hub.Writes(); r.Method != http.MethodGet {
		c.check(c.requests, r, "requestBody", []byte(writes[len(writes)-1].Body))
	}
	return response, err
}

var parameter = regexp.MustCompile(`\{[^}]+\}`)

func (c *schemaChecker) check(s schema, r *http.Request, part string, body []byte) {
	method, route := strings.ToLower(r.Method), ""
	for path, operations := range s.paths {
		if operations.(map[string]any)[method] != nil && regexp.MustCompile("^"+parameter.ReplaceAllString(path, "[^/]+")+"$").MatchString(r.URL.Path) {
			route = path
		}
	}
	pointer := strings.NewReplacer("/", "~1", "{", "%7B", "}", "%7D").Replace(route)
	compiled, err := s.compiler.Compile("api.json#/paths/" + pointer + "/" + method + "/" + part + "/content/application~1json/schema")
	if err == nil {
		value, _ := jsonschema.UnmarshalJSON(bytes.NewReader(body))
		err = compiled.Validate(value)
	}
	if c.checked++; err != nil {
		c.t.Errorf("%s %s, %s: %v", r.Method, r.URL.Path, part, err)
	}
}
