"""A few texts as corpora are published: as records and as TEI."""

import json

RECORDS = [
    {"id": "a", "year": 2019, "party": "SPD", "text": "Das ist ein altes Haus.\nEs ist nicht neu."},
    {"id": "b", "year": 2020, "party": None, "text": 'Sie sagt: "Das ist, ja, eine rote Tür."'},
    {"id": "c", "year": 2021, "party": "FDP", "text": "Ich sehe den grü-\nnen Baum.\n\nSo ist es."},
]
PAIRS = {"alt Haus": 1, "rot Tür": 1, "grün Baum": 1}
HEADER = """<teiHeader><fileDesc><titleStmt><title>Rote Rosen</title><title>Roman</title>
<author><persName><forename>Anna</forename><surname>Alt</surname></persName><idno>7</idno></author>
</titleStmt><publicationStmt><date when="2021"/></publicationStmt>
<sourceDesc><bibl><date>1950</date></bibl><bibl type="firstEdition"><date>1897/98</date></bibl>
</sourceDesc></fileDesc></teiHeader>"""


def tei(body):
    return (
        f'<TEI xmlns="http://www.tei-c.org/ns/1.0">{HEADER}<text><body>{body}</body></text></TEI>'
    )


def json_lines(records=RECORDS):
    return "".join(json.dumps(record) + "\n" for record in records)
