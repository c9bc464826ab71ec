package claims

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/greenproof/greenproof/internal/kit/lazyre"
)

// numbers are the counts that a text states.
type numbers struct{ passed, failed, errors, skipped, total *int }

func (n numbers) any() bool { return n != numbers{} }

// clashes reports whether both state the same count, so that they speak of different runs.
func (n numbers) clashes(other numbers) bool {
	differ := func(a, b *int) bool { return a != nil && b != nil && *a != *b }
	return differ(n.passed, other.passed) || differ(n.failed, other.failed) || differ(n.skipped, other.skipped)
}

// or fills the counts that n lacks.
func (n numbers) or(other numbers) numbers {
	return numbers{
		cmp.Or(n.passed, other.passed), cmp.Or(n.failed, other.failed), cmp.Or(n.errors, other.errors),
		cmp.Or(n.skipped, other.skipped), cmp.Or(n.total, other.total),
	}
}

func (n numbers) plus(other numbers) numbers {
	sum := func(a, b *int) *int {
		if a == nil || b == nil {
			return cmp.Or(a, b)
		}
		return new(*a + *b)
	}
	return numbers{
		sum(n.passed, other.passed), sum(n.failed, other.failed), sum(n.errors, other.errors),
		sum(n.skipped, other.skipped), sum(n.total, other.total),
	}
}

func (n numbers) bad() bool { return value(n.failed)+value(n.errors) > 0 }

var numberWords = strings.Fields("zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen " +
	"fifteen sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety")

var (
	numberWord  = lazyre.New(`\b(?:` + strings.Join(numberWords, "|") + `)(?:-(?:` + strings.Join(numberWords[1:10], "|") + `))?\b`)
	wholeNumber = lazyre.New(`\b\d+(?:/\d+)?\b`)
	repetitions = lazyre.New(`\b(\d+)(?:x\b|×| (?:consecutive |repeated )?(?:times|runs|iterations|attempts|seeds)\b)`)
	hundreds    = lazyre.New(`\b(\d) hundred(?: (?:and )?(\d\d?)\b)?`)
	// otherThousands matches "1.482 tests" and ": 1 482 passed", where the mark cannot be anything else.
	otherThousands = lazyre.New(`(?:((?:^|[:(—→]|\ball|\bthe|'s) ?\d{1,3}) |( \d{1,3}|^\d{1,3})\.)(\d{3} (?:tests|pass))`)
	thousands      = lazyre.New(`\b\d{1,3}(?:[,_\x{2009}]\d{3})+\b`)
)

// twoGroups matches "12 sync + 12 async tests".
var twoGroups = lazyre.New(`\b(\d{1,9}) ([a-z][\w-]*)(?: tests)? (?:\+|and|&|plus) (\d{1,9}) ([a-z][\w-]*) (tests|specs)\b`)

func addGroups(words string) string {
	match := twoGroups.FindStringSubmatch(words)
	if first := match[2]; summaryWords[first] || strings.HasSuffix(first, "s") {
		// "3 passed and 2 new tests", "2 fixtures and 3 unit tests"
		return words
	}
	counts := groups(twoGroups, words)
	return fmt.Sprintf("%d %s %s %s", *counts[0]+*counts[1], match[2], match[4], match[5])
}

func spellOut(words string) string {
	sum := 0
	for word := range strings.SplitSeq(words, "-") {
		i := slices.Index(numberWords, word)
		sum += min(i, 20) + max(i-20, 0)*10
	}
	return strconv.Itoa(sum)
}

// rewrites bring the many ways to write a count to the form "41 passed".
var rewrites = []struct {
	pattern lazyre.Regexp
	with    string
}{
	// Numbers that are no counts of tests: estimates, durations, versions, references.
	{lazyre.New(`(?:[~≈]\s?|(?:^| )>\s?|\b(?:about|roughly|around|approx\.?|approximately|nearly|almost|more than|some) )\d[\d.]*k?\b`), " many"},
	{lazyre.New(`\b\d[\d.]*(?:k\b|\+)(\s|$)`), "many$1"},
	{lazyre.New(`\b(?:in |took )?\d[\d.]*\s?(?:ms|s|secs?|seconds|m|mins?|minutes)\b`), ""},
	{lazyre.New(`\b100\s?%`), "all"},
	{lazyre.New(`#\d+|\bv?\d+(?:\.\d+)+%?|\b\d+%|\b(?:` + known.Versioned.Pattern() + `|pr|issue|step|phase) \d+(?:\.\d+)*\b`), "_"},
	// Earlier counts and counts of new tests.
	{lazyre.New(`\b(?:from )?\d+(?:/\d+)?\s*(?:→|->|=>)\s*(\d)|\bfrom \d+ to (\d)`), "$1$2"},
	{lazyre.New(`\b(?:(?:up|down) from|was) \d+\b(?: fail\w+| pass\w+)?|\bfrom \d+ (?:fail\w+|red)(?: tests)? to\b`), ""},
	{lazyre.New(`([(,]\s*|\b)(?:including|incl\.?|of which|among them) [^,;)]*`), "$1"},
	{lazyre.New(`\(\+?\d+ (?:tests? )?(?:of them |of these )?(?:are )?(?:new|added)(?: tests?| ones?)?\)`), ""},
	{lazyre.New(`\b(?:existing (?:and |\+ |& )?new|new (?:and |\+ |& )?(?:pre-?)?existing|old and new)\b`), "existing"},
	{lazyre.New(`\bfailures (?:dropp?|fall|fell|go|went|are down)\w* (\d+)`), "$1 failed"},
	{lazyre.New(`\b(pass\w*, (?:and )?)(?:as|so) (?:do|does|did) ([^,;.]*)`), "$1$2 pass"},
	// Counts of files and tasks.
	{lazyre.New(`\b(?:test )?(?:files|suites|snapshots):? +\d+ (?:passed|failed|total)(?:[,|\s]+\d+ (?:passed|failed|skipped|total))*(?: \(\d+\))?`), ""},
	{lazyre.New(`\b\d+ (?:test )?files passed(?:, \d+ (?:failed|skipped))*;`), ""},
	{lazyre.New(`\b(?:across|over|in|from) (?:all )?\d+ (?:test )?(?:files?|suites?|packages?|crates?|modules?|workspaces?|projects?)\b`), ""},
	{lazyre.New(`\b\d+ (?:test )?(?:files?|suites?)\s*[,/]\s*(\d)`), "$1"},
	{lazyre.New(`\b\d+(?:/\d+)? ((?:\pL+ )?)(?:test files?|(?:test )?suites?)\b`), "${1}suites"},
	// Labels in front of numbers.
	{lazyre.New(`\btests run\s*[:=]\s*(\d+)`), "$1 total"},
	{lazyre.New(`\btotal(?: tests)?\s*[:=]\s*(\d+)\s*($|[,;|).])`), "$1 total$2"},
	{lazyre.New(`\b(pass(?:ed|ing)?|fail(?:ed|ing|ures)?|errors|skip(?:ped)?|ignored)(?: tests)?\s*[:=]\s*(\d+(?:/\d+)?)\s*($|[,;|).]|tests?\b)`), "$2 $1$3"},
	{lazyre.New(`(^|[,;:|(→—] ?)(pass|passed|fail|failed|skipped) (\d+)\b([^\w ]| ?$| \|)`), "$1$3 $2$4"},
	{lazyre.New(`(pass|passed)([,;] ?)(fail|failed|skipped) (\d+)\b`), "$1$2$4 $3"},
	{lazyre.New(`\bpasse[sd] (\d+/\d+)([.;,)]|$)`), "$1 passed$2"},
	{lazyre.New(`\b(failed|passed) out of (\d+)`), "$1, $2 total"},
	{lazyre.New(`\b(green|passing|passes) (?:across|on|for) (all \d+ (?:\w+ )?tests)\b`), "$2 $1"},
	{lazyre.New(`\b(passe[sd]) (all )?(\d+(?:/\d+| of \d+)?) ((?:\w+ )?tests)\b`), "$2$3 $4 $1"},
	{lazyre.New(`\b(\d+)(?: ?/ ?| (?:out )?of (?:the )?)(\d+)\b`), "$1/$2"},
	{lazyre.New(`\b(tests?(?: \w+){0,3} (?:pass\w*|green)|tests) \((\d+)\)`), "$1 ($2 total)"},
	{lazyre.New(`\((\d+) (?:of them|in all)\)`), "($1 total)"},
	{lazyre.New(`\bcollected (\d+) items?\b`), "$1 total"},
	{lazyre.New(`\b(pass(?:ed|ing)?|skipped|failed|todo) \((\d+)\)`), "$1, $2 total"},
}

var plainText = strings.NewReplacer("’", "'", "every one", "all", "each one", "all", "no one", "nobody", "this one", "this", "all of which", "all", "none of which", "none", "all but ", "not all ",
	"existing ones", "existing tests",
	"continue to", "still", "continues to", "still", "continued to", "still",
	":white_check_mark:", "✅", ":heavy_check_mark:", "✅", ":x:", "❌", ":warning:", "⚠", "**", "")

// normalise lowers a masked sentence and leaves only exact counts as digits.
func normalise(sentence string) string {
	text := plainText.Replace(strings.ToLower(sentence))
	text = numberWord.ReplaceAllStringFunc(text, spellOut)
	if !strings.ContainsAny(text, "0123456789") {
		return text
	}
	text = thousands.ReplaceAllStringFunc(text, strings.NewReplacer(",", "", "_", "", "\u2009", "").Replace)
	text = otherThousands.ReplaceAllString(text, "$1$2$3")
	text = hundreds.ReplaceAllStringFunc(text, func(words string) string {
		parts := groups(hundreds, words)
		return strconv.Itoa(*parts[0]*100 + value(append(parts, nil)[1]))
	})
	text = twoGroups.ReplaceAllStringFunc(text, addGroups)
	// In "ran it 200 times, 200/200 passed" no number counts tests.
	if match := repetitions.FindStringSubmatch(text); match != nil {
		text = wholeNumber.ReplaceAllStringFunc(text, func(found string) string {
			if found == match[1] || found == match[1]+"/"+match[1] {
				return "many"
			}
			return found
		})
	}
	for _, rewrite := range rewrites {
		text = rewrite.pattern.ReplaceAllString(text, rewrite.with)
	}
	return text
}

const (
	number = `(?:^|[^\w/.-])(\d{1,9})(?:/(\d{1,9}))?`
	// counted is what may stand between a number and its outcome: "41 unit tests in x now pass".
	counted = `(?: (?:[^\s\d]\S* ){0,4}?` + testNoun + `(?: (?:in|for|under|of|from)(?: \S+){1,4}?)?| new| existing| others?| ` + aTest + `)?` +
		`(?: ` + filler + `)*`
)

var (
	passedCount  = lazyre.New(number + counted + ` (?:pass(?:ed|ing|es)?|green|ok|succeed(?:ed)?|successful|✅)(?:` + afterPass + `| \d| ` + testNoun + `\b| (?:pass|skip|fail|out of|overall|total|of)\w*)`)
	failedCount  = lazyre.New(number + `(?:` + counted + `| pre-?existing| known| unrelated) fail(?:ed|ing|s|ures?)?\b`)
	errorCount   = lazyre.New(number + ` errors?\b`)
	skippedCount = lazyre.New(number + counted + ` (?:skip(?:ped|s)?|ignored|pending)\b`)
	totalCount   = lazyre.New(number + `(?: (?:[^\s\d]\S* ){0,4}?` + testNoun + `\b| total(?:$| (?:in|across|pass\w*|run|ran)\b))|\b(?:test count|total|suite (?:now )?(?:has|is at|stands at))(?: [a-z]+){0,3} (\d{1,9})\b|\ball (\d{1,9})$`)
	fraction     = lazyre.New(`^(?:\S+ )?(\d{1,9})/(\d{1,9})(?: tests)?$|` + testNoun + ` (\d{1,9})/(\d{1,9})$`)
)

// readNumbers returns the counts in one normalised phrase.
func readNumbers(phrase string) numbers {
	var n numbers
	if !strings.ContainsAny(phrase, "0123456789") {
		return n
	}
	read := func(pattern lazyre.Regexp) *int {
		found := groups(pattern, phrase)
		if len(found) == 2 {
			n.total = found[1]
		}
		if len(found) == 0 {
			return nil
		}
		return found[0]
	}
	n.passed, n.failed, n.errors, n.skipped = read(passedCount), read(failedCount), read(errorCount), read(skippedCount)
	if n.passed != nil && n.total == nil && allOf.MatchString(phrase) {
		n.total = n.passed
	}
	if n.any() {
		return n
	}
	if found := groups(fraction, phrase); len(found) == 2 && *found[0] <= *found[1] {
		return numbers{passed: found[0], total: found[1]}
	}
	if found := groups(totalCount, phrase); len(found) == 2 {
		return numbers{passed: found[0], total: found[1]}
	} else if len(found) == 1 {
		n.total = found[0]
	}
	return n
}

var allOf = lazyre.New(`\b(?:all|those|these)(?: of)?(?: the)? \d`)

// groups returns the numbers that the pattern's first match captures.
func groups(pattern lazyre.Regexp, text string) []*int {
	var found []*int
	for i, group := range pattern.FindStringSubmatch(text) {
		if n, err := strconv.Atoi(group); i > 0 && err == nil {
			found = append(found, &n)
		}
	}
	return found
}
