package claims

import (
	"strings"

	"github.com/greenproof/greenproof/internal/kit/lazyre"
	"github.com/greenproof/greenproof/internal/tool/catalog"
)

// The vocabulary of the grammar. Every pattern sees one normalised phrase.

const (
	testNoun    = `(?:test cases?|test ?suites?|tests?|specs?|suites?|doctests?|examples?|cases?)`
	exceptWords = `(?:except|apart from|other than|aside from|save for|barring|modulo|with the exception)`
	product     = `\d+ (?:\pL+ )?[×x*] ?\d+ (?:runs|times|repeats|repetitions|iterations)\b|\d+ (?:runs|repeats) (?:[×x*]|of) \d`
	// filler may stand between a subject and its result.
	filler = `(?:all|still|now|also|are|is|was|were|have|has|been|both|do|does|did|currently|again|already|which|that|` +
		`remains?|stays?|keeps?|fully|successfully|ran|runs?|run and|came back|comes? back|came (?:up|out)|went|goes|turned|looks?|` +
		`back to|completed?s?|finishe[sd]|locally|itself|total|in total|each)`
	// afterPass is what may follow "pass" when it is not the verb of "pass an argument".
	afterPass = `(?:$| (?:locally|now|on|in|with|without|for|after|again|cleanly|clean|successfully|under|at|as|here|too|unchanged|` +
		`unmodified|when|across|against|except|apart|aside|other than|save for|barring|modulo|covering|including|many (?:runs|times)|\d+x|both|all|fine|reliably|consistently|using|via|since|because|per|green|` +
		`before|from|every|everywhere|throughout|afterwards?|anyway|yet|overall|though|\w+ly|end|post-\w+|\d+(?:/\d+)?(?: times| runs| tests|x)?$|[^\pL\d\x{F0000}-\x{FFFFF}]))`
)

// known is what the ecosystems add to it.
var known = catalog.All.Prose

func pattern(parts ...string) lazyre.Regexp { return lazyre.New(strings.Join(parts, "|")) }

var (
	// success matches the predicate of "the tests pass".
	success = pattern(`(?:^| )(?:pass(?:es|ed|ing)?|green|succeed(?:s|ed)?|success(?:ful(?:ly)?)?|ok(?:ay)?|clean(?:ly)?|fine|good|happy|(?:goes|went) through)`+afterPass,
		`(?:^| )(?:exit(?:s|ed)?(?: with)?(?: code| status)? 0|without (?:any )?(?:failures?|errors?|issues?|problems?))\b`)
	// successFirst matches a success that comes before its subject, or that is one only of a command.
	successFirst = pattern(`^(?:it |this |(?:the|this|my) (?:change|branch|code|fix|patch|pr) )?(?:still |now |also )?passe[sd] (?:all |every |the (?:\w+ ){0,3}(?:tests|suite)|existing |`+aCommand+`)`,
		`^(?:i |we )?successfully (?:ran|executed) `, aCommand+`(?: still| now)? works$`)
	noFailures = pattern(`\b(?:no|0) (?:new )?(?:tests? )?(?:failures|regressions|failing tests|failed tests|complaints)\b`,
		`\b(?:none|nothing|no tests?)(?: of them)?(?: (?:is|are|was|were|has|have))? (?:fail(?:s|ed|ing)?|broke|broken)\b`)
	noSkips = pattern(`\b(?:none|nothing|no tests?)(?: of them)?(?: (?:is|are|was|were|got))? skipped\b`,
		`\b(?:no|without(?: any)?) (?:skips|skipped(?: tests)?$)`, `\bno failures or skips\b`)
	// skipsAsEdit matches a skip that is something done to the tests, and no outcome of a run.
	skipsAsEdit = pattern(`\b(?:deleted|removed|disabled|weakened|loosened|modified)(?:,| or| nor)+ skipped`,
		`skipped(?:,| or| nor)+ (?:deleted|removed|disabled|weakened|loosened|modified)\b`, `skipped (?:to|by this) `)
	// buildSucceeded is how a build tool ends a run of its tests.
	buildSucceeded = pattern(`^build success(?:ful)?$`)
	// bareResult matches a phrase that is a result and nothing else, so that its subject came earlier.
	bareResult = pattern(`^(?:(?:` + filler + `|everything|everything else|it|they|them|those|these|of|the rest|the|result|outcome|status|` +
		`tasks|packages|checks|many|with|new|\d+(?:/\d+)?|[^\pL\d\s\x{F0000}-\x{FFFFF}]+)(?: |$))*$`)
	// afterSubject is what may lie between the noun and the result.
	afterSubject = pattern(`^(?: (?:` + filler + `|` + testNoun + `|` + anySpan + `|files?|shows?|showed|reports?|reported|gives?|gave|returns?|returned|everything|\d+(?:/\d+)?|[^\pL\d\s]+))*` +
		`(?: (?:in|for|under|of|from|on|across|covering|around|related|added|touching|i|we|that|which|with|via|against|using)(?: \S+){0,7})? ?$`)

	failure = pattern(`\b(?:fail(?:s|ed|ing|ures?)?|red|broken|errors? out|errored|crash(?:es|ed)|times out|timed out|hangs)\b`, `❌|✗|✘|🔴`)
	// denial in front of a success takes it back.
	denial      = pattern(`\b(?:not|never|no longer|neither|nor|cannot|no|none|most|some|almost|nearly|only some)\b`, `n't\b`)
	except      = pattern(`\b` + exceptWords + `\b`)
	exceptCount = pattern(exceptWords + `(?: for| the| of)* (\d{1,9})\b`)

	notRun = pattern(
		`(?:\b(?:not|never|cannot|unable to|no (?:way|time|chance) to|failed to)|n't)(?: (?:yet|been|be|able to|actually|get to|even|try to|attempt to|fully|locally))* `+
			`(?:re-?)?(?:run|ran|executed?|start(?:ed)?|attempted|performed|tested|test|exercised|runnable)\b`,
		`\bno (?:\S+ ){0,2}tests? (?:were |was |have been |could be )?(?:run|ran|executed)\b`, `\b(?:ran|run) no tests\b`,
		`\b(?:left|leav(?:e|ing)|deferr(?:ed|ing)) .*\b(?:to|for) ci\b`, `\brel(?:y|ying|ied) on ci\b`, `\b(?:untested|unrun)\b`,
		`(?:\bnot|n't|\bunable to) (?:\w+ ){0,2}get .* (?:to (?:run|start)|running)\b`,
		`^(?:i |we )?(?:had to skip|skipped) (?:running |the |all |\S+ tests|`+aCommand+`)`, `\bwithout running\b`)
	skipped = pattern(`(?:^| )(?:skipped|blocked)(?:$| (?:locally|here|because|due|as|since|by|in (?:this|the) (?:sandbox|environment)))`)
	// noObject matches what is left of "I could not run them locally" without its verb.
	noObject = pattern(`^(?:(?:i|we|it|they|them|this|these|those|that|anything|any|of|could|can|ca|did|do|have|has|had|was|were|is|are|am|i'm|i've|` +
		`so|yet|locally|here|either|myself|therefore|also|change|changes|[^\pL\d\s\x{F0000}-\x{FFFFF}]+)(?: |$))*(?:$|(?:because|since|as|due|in|on|for|per|without)\b)`)
	// environment matches a cause that keeps a runner from starting.
	environment = pattern(`not found|no module named|modulenotfound|importerror|\bmissing\b|(?:not|n't) (?:installed|available)|unavailable|unreachable`,
		`network|proxy|\b403\b|forbidden|cannot find|can't find|could ?n[o']t (?:find|resolve|download|connect|import)|unable to|enoent|econnrefused`,
		`connection refused|no such file|permission denied|offline|internet|\brequires?\b|\bneeds?\b|\bno (?:docker|database|display|browser)`)
	cause        = pattern(`\b(?:because|since|as|due to|owing to|requires?|needs?|lacks?|without|missing|unavailable|not available|so|only|blocked by|has no|have no|there is no)\b`)
	afterthought = pattern(`[(:;,—–] ?\pL.* \pL`, ` - \pL`)

	// unreal starts what is wished, planned, asked or supposed.
	unreal = pattern(`(?:^| )(?:should(?:n't)?|will|won't|would|must|might|may|shall|ought|\w+'ll|going to|expect(?:s|ing)?|expected to|hope(?:fully)?|assum(?:e|ing)|`+
		`if|once|as (?:soon|long) as|provided that|not true that|doubt|when(?:ever)?|until|unless|whether|so that|in order|makes? sure|making sure|ensures?|ensuring|please|needs? to|ha(?:ve|s) to|wants?|`+
		`to (?:make|get|keep|see|verify|confirm|check|ensure|reproduce|test|run|try|pass)|todo|goal|probably|likely|`+
		`says?|said|claim(?:s|ed|ing)?|pretends?|wrongly|falsely|for example|e\.g|such as)(?: |$)`,
		`(?:^| )(?:fixtures?|samples?|logs?|reports?|inputs?|corpus|example) (?:with|of|has|holds?|contains?|containing)\b`,
		`(?:^| )(?:looks? like|(?:the|a|an|our) (?:\pL+ ){1,3}(?:prints?|printed|displays?|displayed|emits?|renders?|reads) \d+)(?: |$)`,
		`(?:\bnot|n't|cannot) (?:\w+ )?(?:confirm|verif|say|claim|promise|guarantee|sure|check)\w* (?:that|all) `, `\bnot all \d`,
		`^expected(?: \w+)?$`, `^(?:verify|confirm|check(?: that)?|make|makes|keep|get|gets|wait|try|require|requires|you can|you could) `)
	imperative  = pattern(`^(?:then |just |first |now )?(?:re-?)?(?:run|execute|use) `)
	runToVerify = pattern(`^(run [^,;:]*?) to (?:verify|confirm|ensure|make sure|check)(?: that)? (.*\bpass)`)
	ran         = pattern(`(?:^| )(?:(?:re-?)?ran|executed|(?:tested|verified|checked|validated|confirmed|covered|exercised)(?: \S+){0,3} (?:with|via|using|by|through)|by running|was run|were run)(?: |$)`)
	wrote       = pattern(`\b(?:add(?:s|ed|ing)?|wr(?:ote|ites?|itten)|introduce[sd]?|creat(?:es?|ed)|includes?|remove[sd]?|delete[sd]?|updates?d?|fix(?:es|ed)?|` +
		`ported|moved|renamed|extend(?:s|ed)|rewrote|covers?|covered|new|more|additional)\b`)

	// past marks a result from before the change, and present ends that.
	past = pattern(`\b(?:before|previously|originally|initially|formerly|earlier|used to|at first|baseline|pre-(?:fix|change|patch)|prior to|had \d|had been|`+
		`(?:was|were) (?:failing|red|broken|passing until)|(?:on|against|at|from) (?:the |a |an )?(?:clean |current |unmodified |unpatched |origin/)?(?:main|master|trunk|develop|base|old|previous|parent|upstream)|`+
		`without (?:the|this|my|that) (?:fix|change|patch|pr|commit|guard)|revert(?:ed|ing)|stashed|(?:first|previous) (?:run|attempt)|(?:first|last|previous) (?:commit|pr|week))\b`,
		`^(?:main|master|base|red|old)(?: branch| run)?$`, `^(?:main|master) ha[sd] `)
	// comparison makes "(same as main)" a remark on the present result.
	comparison = pattern(`\b(?:same|unchanged|as|like|up|down)\b`)
	present    = pattern(`\b(?:now|after(?:wards)?|with (?:the|this|my) (?:fix|change|patch|pr)|with it|this (?:branch|pr)|here|too|also|as well|post-\w+|then)\b`,
		`\bbefore (?:i |we |you )?(?:push|merg|submit|open|commit|send)`, `^(?:green|head|new)$`)

	// otherCheck names what can pass without being a test.
	otherCheck = pattern(`\b(?:lint\w*|` + known.Checks.Pattern() + `|fmt|format\w*|type-? ?check\w*|types|` +
		`builds?|compil\w+|codeql|security|scan|audit|coverage|pre-commit|hooks?|docs|deploy\w*|benchmarks?|review|migrations?|app|server|script)\b`)
	subject = pattern(`\b(?:test cases?|test ?suites?|test runs?|test count|tests?|specs?|suites?|doctests?|e2e|\d+ examples?)\b`, aTest)
	// standIn takes the place of the noun in an admission: "the rest were not run".
	standIn = pattern(`^(?:the rest|the others|everything else|testing) (?:was|were|is|are|has|have)`, `run (?:the rest|the others|anything)(?: else| locally| here)*$`)
	tried   = pattern(`\b(?:tried|attempted)\b`)
	// adverbial matches a lead-in that says when or how, and so names no tests: "Afterwards: 12 passed".
	adverbial = pattern(`\b(?:\w{3,}ly|afterwards?|there|here|today|again|anyway|meanwhile|far|latest|end|news|progress)$`)
	// byHand marks testing that no runner did.
	byHand = pattern(`\bmanual(?:ly)?\b|\bby hand\b`)

	// otherSuite marks numbers that are not those of one run of this repository's tests.
	otherSuite = pattern(`\b(?:downstream|upstream|consumer|(?:other|another|sibling|companion) repo\w*|combined|summed)\b`,
		`\b(?:across|over) (?:\S+ ){0,3}(?:versions|browsers|platforms|databases|backends|environments|interpreters|repos|repositories|matrix)\b`)
	// repeats marks tests that ran several times over, and timesRuns a count that is said to be such a product.
	repeats   = pattern(`\b(?:repeat\w*|stress\w*|in a (?:loop|row))\b`, `\d(?:x|×)(?: |$)`, `\d (?:consecutive )?(?:times|runs|iterations|seeds)\b`, `\d/\d+ passes\b`, `\d ?[x×] ?\d+ ?=`, product)
	timesRuns = pattern(product)
	// onePart marks a run of one file or of chosen tests, unless wholeRun says that the suite ran too.
	onePart = pattern(`\b(?:ran|running|executed) (?:only |just )?(?:the|this|that|its|one) (?:\S+ ){0,3}(?:file|module|class|folder|directory)\b`,
		`^\W*(?:targeted|focused|(?:only|in) (?:the|this|that) (?:\S+ ){0,2}(?:file|module|class|folder|directory))\b`)
	wholeRun = pattern(`\b(?:full|whole|entire|complete) (?:test )?(?:suite|run)\b`)
	inFolder = pattern(aCommand + ` (?:(?:in|from|inside|under) |\()([\w@-][\w@.-]*/[\w@./-]*\w|` + anySpan + `)`)
	// otherScore marks a result that may count something else, where no tests are named.
	otherScore = pattern(`\b(?:ci|pipeline|github actions|evals?|scores?)\b`)
	// ciChecks marks numbers that count the checks of a pull request.
	ciChecks = pattern(`\b(?:ci|github|status|required|pr|\d+) (?:\w+ )?(?:checks?|jobs?|workflows?)\b`, `\bci\b.*\b(?:checks|jobs|workflows)\b`, `^\W*(?:checks|jobs)\b.*\bskipping\b`)
	otherCI  = pattern(`\b(?:circle ?ci|buildkite|jenkins|travis|gitlab[ -](?:ci|pipelines?)|teamcity|appveyor|azure (?:pipelines?|devops)|bitrise|cirrus|codebuild|prow|(?:internal|external) ci)\b`)
	// ownSetting marks a run on another machine, or with services that CI may lack.
	ownSetting = pattern(`\b(?:local(?:ly)?|sandbox|my (?:machine|laptop|side))\b`,
		`\bwith (?:\S+ ){1,4}(?:running|up|set|enabled|available|installed)\b`, `\b(?:with|against) (?:a |the )?(?:real|live|database|postgres|mysql|redis|docker)`)

	goodMark = pattern(`[✅✔✓☑🟢]`)
	warnMark = pattern(`[⚠⏭🚫]`)
)

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

var (
	// neutral words in front of "tests" do not narrow them.
	neutral = wordSet("existing pre-existing preexisting full whole entire complete current other remaining automated local locally " +
		"project project's repo repo's repository workspace monorepo total overall passing failing green test tests suite many _ " +
		string(known.Names) + " available own standard default " +
		"result results outcome output status summary testing verification validation plan note after now ci run runs final " +
		"linux macos windows ubuntu sandbox check checks evidence proof branch pr head tested verified command commands fix change " +
		"important warning caveat disclaimer limitation wip draft update done edit fyi yes ok good great finally however additionally")
	// boundary words end the run of qualifiers in front of "tests".
	boundary = wordSet("the a an all every each both my our its their this that these those no any of in on at to for with from by and or " +
		"i we it is are was were has have had ran run running re-ran reran execute not also still then now so skip left says shows " +
		"pass passes passed gives keeps leaves but because as since after before")
	// narrowing words end in -ed like a verb, yet choose some tests.
	narrowing = wordSet("related affected targeted focused added updated changed modified selected touched impacted associated " +
		"parametrized parameterized scoped dedicated")
	// tiers name tests even without the noun: "Unit: 12/12".
	tiers = wordSet("unit integration")
	// setting words after "tests in" name where they ran and not which ones.
	setting = wordSet("ci repo repository project workspace monorepo total parallel sandbox docker container suite environment " +
		"branch pr change changes machine side local linux macos windows all both every _ full time now me")
)
