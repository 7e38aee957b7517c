package markup_test

import (
	"fmt"
	"testing"

	"github.com/multidim-go/multidim/internal/doc/markup"
	"github.com/multidim-go/multidim/internal/testkit"
)

var rstShapes = map[string]string{
	"=====\n  A\n=====\n\n1. B\n====\n\nC\n~\ntext\n\n----\n\nLonger\n====":                        "2 h1 A; 5 h2 1. B; 8 h3 C; 10 text; 14 h2 Longer",
	"PEP: 9\nTitle: A\n  b\nStatus: Final\n\nAbstract\n========":                                   "2 h1 A b; 6 h2 Abstract",
	"- a\n  wraps\n\n  #. b\n\n  c\n- d\n\nA. Smith\nwrote":                                        "1 *- a wraps; 4 *-- b; 6 c; 7 *- d; 9 A. Smith wrote",
	"Kafka\n   fast\n\n:Cost: two\n   writes\n\n| a\n| b":                                          "1 * Kafka; 2 fast; 4 Cost: two writes; 7 a b",
	"Run::\n\n  A\n  ====\n\n.. code-block:: go\n   :linenos:\n\n   b\n\n>>> c":                    "1 Run:; 3 code A ====; 9 code b; 11 code >>> c",
	".. note:: a\n   b\n\n.. admonition:: Open point\n   :class: c\n\n   TBD\n\n.. todo:: Say it":  "1 a b; 4 caption Open point; 7 TBD; 9 TODO: Say it",
	".. tabs::\n\n   .. tab:: Kafka\n\n      fast\n\n   .. tab:: Redis\n\n      small":             "3 caption Kafka; 5 fast; 7 caption Redis; 9 small",
	".. a\n\n   b\n\n.. _c: https://d.example\n.. contents::\n..\n\n   e\n\n.. [1] f":              "9 e; 11 f",
	".. figure:: a.png\n   :alt: b\n\n   c\n\n.. include:: d.rst":                                  "1 image; 4 c; 6 code d.rst",
	"+---+---+\n| A | B |\n+===+===+\n| a | b |\n| c |   |\n+---+---+":                             "4 row a c | b",
	"=== ===\nA   B\n=== ===\na   b c\n    d\ne   f\n=== ===\n\ng":                                 "4 row a | b c d; 6 row e | f; 9 g",
	".. list-table::\n   :header-rows: 1\n\n   * - A\n     - B\n   * - a\n     - b\n       c":      "6 row a | b c",
	".. csv-table::\n   :header: A, B\n\n   \"a, b\", c":                                           "4 row a, b | c",
	"**a** *b* ``*c*`` `d <https://e.example>`_ f_ :pep:`8` :ref:`g <h>` :func:`i_` \\*j k_l [1]_": "1 a b `*c*` d f PEP 8 g `i_` *j k_l",
	"Use |q|.\n\n.. |q| replace:: Kafka":                                                           "1 Use Kafka.",
}

func TestReStructuredText(t *testing.T) { checkShapes(t, markup.ReStructuredText, rstShapes) }

func TestReStructuredTextMetadata(t *testing.T) {
	for source, want := range map[string]string{
		".. Licence\n\nPEP: 9\nStatus: Final": "4 Final", "A\n=\n\n:Date: today\n:Status: **on**\n   hold": "5 on hold", ":status: draft\n\nA\n=": "1 draft",
		".. meta::\n   :status: draft": "2 draft", "A\n=\n\nB\n-\n\n:Status: of a part": "0 ",
	} {
		status := parseAs(t, markup.ReStructuredText, source).Metadata.Get("status")
		testkit.Equal(t, source, fmt.Sprint(status.Line, " ", status.Text), want)
	}
}

func TestHeadingsFollowTheDocumentsAdornments(t *testing.T) {
	like := markup.ReStructuredText.Like(parseAs(t, markup.ReStructuredText, "A\n-\n\n***\nB\n***\n"))
	testkit.Equal(t, "known", like.Heading(2, "Lessons"), "*******\nLessons\n*******\n\n")
	testkit.Equal(t, "new", like.Heading(3, "日本語"), "日本語\n======\n\n")
	testkit.Equal(t, "the next that is free", like.NameHeading(4, "id"), `"id" (underlined with ~~~~)`)
}

func TestReStructuredTextRetitle(t *testing.T) {
	rst := markup.ReStructuredText
	for source, want := range map[string]string{
		"###\nOld\n###\n\ntext\n":                  "#####\nNewer\n#####\n\ntext\n",
		"Title: Old\nStatus: Draft\n\nA\n====\n":   "Title: Newer\nStatus: Draft\n\nA\n====\n",
		"Old\n====\n\n:Status: Draft\n\nA\n----\n": "Newer\n=====\n\n:Status: Draft\n\nA\n----\n",
	} {
		testkit.Equal(t, source, rst.Retitle(source, parseAs(t, rst, source).Blocks[0], "Newer"), want)
	}
	testkit.Equal(t, "added", rst.Retitle("===\nA\n===\n", nil, "Newer"), "-----\nNewer\n-----\n\n===\nA\n===\n")
}
