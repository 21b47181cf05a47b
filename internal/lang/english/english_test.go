package english

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

// inspectSource visits every node of the module's code, less its tests.
func inspectSource(t *testing.T, visit func(path string, node ast.Node)) {
	t.Helper()
	module := os.DirFS("../../..")
	err := fs.WalkDir(module, ".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") || path[0] == '.' {
			return err
		}
		source, err := fs.ReadFile(module, path)
		if err != nil {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, source, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		for node := range ast.Preorder(file) {
			visit(path, node)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

// call returns the function that node calls, as in "english.Set", and its first argument.
func call(node ast.Node) (function string, argument ast.Expr) {
	c, ok := node.(*ast.CallExpr)
	if !ok || len(c.Args) == 0 {
		return "", nil
	}
	switch f := c.Fun.(type) {
	case *ast.Ident:
		return f.Name, c.Args[0]
	case *ast.SelectorExpr:
		if pkg, ok := f.X.(*ast.Ident); ok {
			return pkg.Name + "." + f.Sel.Name, c.Args[0]
		}
	}
	return "", nil
}

// literal returns the value of a string literal, or "".
func literal(e ast.Expr) string {
	if pair, ok := e.(*ast.KeyValueExpr); ok {
		e = pair.Key
	}
	l, ok := e.(*ast.BasicLit)
	if !ok || l.Kind != token.STRING {
		return ""
	}
	value, _ := strconv.Unquote(l.Value)
	return value
}

func TestEveryTableAskedForExistsAndEveryTableIsUsed(t *testing.T) {
	used := map[string]string{}
	inspectSource(t, func(path string, node ast.Node) {
		function, argument := call(node)
		inside := strings.HasPrefix(path, "internal/lang/english/")
		if strings.HasPrefix(function, "english.") || inside && function == "Words" {
			used[literal(argument)] = path
		}
	})
	reference := regexp.MustCompile(`\{(.*?)(?: except .*?)?\}`)
	for name, lines := range language {
		for _, match := range reference.FindAllStringSubmatch(strings.Join(lines, "\n"), -1) {
			used[match[1]] = "the table " + name
		}
	}
	for name, user := range used {
		if language[name] == nil {
			t.Errorf("%s asks for %q, which is not the literal name of a table", user, name)
		}
	}
	for name := range language {
		if used[name] == "" {
			t.Errorf("nothing uses the table %q", name)
		}
	}
}

func TestNoWordTableIsDefinedElsewhere(t *testing.T) {
	const mostWords = 5
	// These read a writer's English. The others list the words of protocols, mail clients and commands.
	readers := regexp.MustCompile(`^(verify|letter|extract/internal/(feature|model)|internal/(lang|party|review|proof/(grounding|lettercheck)))/`)
	vocabulary := Set("vocabulary")
	inspectSource(t, func(path string, node ast.Node) {
		var words []string
		var list []ast.Expr
		switch node := node.(type) {
		case *ast.CompositeLit:
			list = node.Elts
		case *ast.CaseClause:
			list = node.List
		}
		for _, e := range list {
			words = append(words, literal(e))
		}
		switch function, argument := call(node); function {
		case "pattern.NewSet", "pattern.NewPhrases":
			if literal(argument) != "" {
				t.Errorf("%s defines a table: %.40q", path, literal(argument))
			}
		case "strings.Fields", "strings.Split", "regexp.MustCompile":
			words = strings.FieldsFunc(literal(argument), func(r rune) bool { return strings.ContainsRune(" \t\n,|()", r) })
		}
		words = slices.DeleteFunc(words, func(word string) bool { return !vocabulary[word] })
		if len(words) > mostWords && readers.MatchString(path) {
			t.Errorf("%s lists English words: %q", path, words)
		}
	})
}

func TestLinesAreShortAndHoldOnePattern(t *testing.T) {
	for name, lines := range language {
		for _, line := range lines {
			if len([]rune(line)) > 120 || strings.Contains(line, "; ") && !strings.Contains(line, " ; ") {
				t.Errorf("split this line of %q: %s", name, line)
			}
		}
	}
}

func TestShortNamesMeanWhatTheWholeOnesDo(t *testing.T) {
	for name, month := range Months {
		if !strings.HasPrefix(strings.ToLower(month.String()), name) {
			t.Errorf("%s is taken for %v", name, month)
		}
	}
	for name, day := range Weekdays {
		if strings.ToLower(day.String()[:3]) != name[:3] {
			t.Errorf("%s is taken for %v", name, day)
		}
	}
	if Months["sept"] != time.September || Weekdays["weds"] != time.Wednesday {
		t.Error("the short names are missing")
	}
}
