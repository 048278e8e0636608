import json

import pytest

from protocol import wire
from protocol.text.keywords import ABILITIES
from sitebuild import messages, reference, shapes
from sitebuild.browser.rule_links import RULE, link_rules
from tests.site.serving import ROOT


def test_every_rule_that_is_cited_has_a_line_in_the_index():
    texts = {}
    for path in (*ROOT.glob("protocol/**/*.py"), *ROOT.glob("docs/*.md"), ROOT / "README.md"):
        texts[path] = path.read_text(encoding="utf-8")
    for path in ROOT.glob("notebooks/*.ipynb"):
        texts[path] = "".join("".join(cell["source"]) for cell in json.loads(path.read_bytes())["cells"])
    cited = {rule: name for name, text in texts.items() for rule in RULE.findall(text)}
    assert "702.19b" in cited
    assert {rule: name for rule, name in cited.items() if rule not in reference.rule_explanations()} == {}


@pytest.mark.parametrize(
    ("html", "links"),
    [
        ("<p>See 510.1c, (510.1c) and 510.1c.</p>", 3),
        ("<style>@container (width < 9px) {}</style><p>510.1c</p>", 1),
        ('<p title="510.1c"><code>510.1c</code><a href="">510.1c</a></p><svg><text>510.1c</text></svg>', 0),
        ("<p>1510.1c, 510.1cm, 510.1 ms, 510.1.2 and 510.9z</p>", 0),
    ],
)
def test_rule_numbers_are_linked_in_running_text_only(html, links):
    linked = link_rules(html, {"510.1c": 'Divide "freely".', "510.1": "Assign."}, "../rules/")
    link = '<a class="rule-link" href="../rules/#510.1c" title="Divide &quot;freely&quot;.">510.1c</a>'
    assert linked.count(link) == links
    assert linked.replace(link, "510.1c") == html


def test_the_ability_table_has_a_row_for_each_ability():
    page = reference.fill("<!-- generated: abilities -->")
    assert [each.phrase for each in ABILITIES if f"| **{each.phrase}**" not in page] == []


def test_the_message_reference_has_every_model_and_samples_that_read_back():
    page = reference.fill("<!-- generated: messages -->")
    assert [name for name in messages.schemas() if page.count(f"### {name}\n") != 1] == []
    samples = messages.samples()
    assert {model.__name__ for models in messages.SECTIONS.values() for model in models} <= samples.keys()
    assert all(type(sample).read(sample.dumps()) == sample for sample in samples.values())


def test_typescript_and_rust_follow_the_model():
    schema = wire.BlockableAttacker.model_json_schema()
    assert shapes.typescript(schema).splitlines()[:5] == [
        "interface BlockableAttacker {",
        "  attackerId: string;",
        "  validBlockerIds: string[];",
        "  minBlockers: number;",
        "  maxBlockers?: number;",
    ]
    assert shapes.rust(schema).splitlines()[1:8] == [
        '#[serde(rename_all = "camelCase")]',
        "pub struct BlockableAttacker {",
        "    pub attacker_id: String,",
        "    pub valid_blocker_ids: Vec<String>,",
        "    pub min_blockers: u32,",
        '    #[serde(default, skip_serializing_if = "Option::is_none")]',
        "    pub max_blockers: Option<u32>,",
    ]


def test_a_choice_of_models_is_a_union_and_a_tagged_enum():
    action = messages.schemas()["Action"]
    assert "  output: DeclareBlockers | DamageDecision;" in shapes.typescript(action)
    [enum] = shapes.rust_enums(action)
    assert '#[serde(tag = "type")]\npub enum Output {' in enum
    assert '#[serde(rename = "declareBlockers")]\n    DeclareBlockers(DeclareBlockers),' in enum
