"""OAI-PMH replies, checked against the protocol's and Europeana's own schemas where those are at hand."""

import copy
from functools import cache

import owlrl
import pyshacl
import rdflib
from lxml import etree

from tests.support.real_data import SHARED

SCHEMAS = SHARED / "schemas"
NAMESPACES = {
    "oai": "http://www.openarchives.org/OAI/2.0/",
    "dc": "http://purl.org/dc/elements/1.1/",
    "edm": "http://www.europeana.eu/schemas/edm/",
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "schema": "https://schema.org/",
    "map": "http://www.sitemaps.org/schemas/sitemap/0.9",
}


def find(element, path):
    return element.xpath(path, namespaces=NAMESPACES)


@cache
def _schema(path):
    return etree.XMLSchema(etree.parse(SCHEMAS / path))


def assert_valid(reply):
    """The two sets of schemas define Dublin Core differently, so EDM records are checked apart from their envelope."""
    envelope = copy.deepcopy(reply)
    for record in find(envelope, "//rdf:RDF"):
        _schema("edm-xsd/EDM.xsd").assertValid(copy.deepcopy(record))
        record.getparent().replace(record, etree.Element("{http://www.openarchives.org/OAI/2.0/oai_dc/}dc"))
    _schema("oai/all.xsd").assertValid(envelope)


@cache
def _shapes():
    text = (SCHEMAS / "edm-shacl/edm_ext_shacl_shapes.ttl").read_text()
    # pySHACL refuses a path of one step in brackets, and needs the shapes' classes spelled out.
    shapes = rdflib.Graph().parse(data=text.replace("( dcterms:conformsTo )", "dcterms:conformsTo"), format="turtle")
    owlrl.DeductiveClosure(owlrl.OWLRL_Semantics).expand(shapes)
    return shapes


def shape_faults(*records):
    """What Europeana's shapes say of these EDM records, warnings included."""
    data = rdflib.Graph().parse(SCHEMAS / "edm-shacl/edm_ext_class_definitions.ttl")
    for record in records:
        data.parse(data=etree.tostring(record), format="xml")
    _, report, _ = pyshacl.validate(data, shacl_graph=_shapes(), advanced=True, allow_warnings=True)
    results = report.objects(None, rdflib.SH.result)
    # The shapes ask for a label on the oEmbed service, which the XML schema forbids.
    return {str(report.value(result, rdflib.SH.resultMessage)) for result in results} - {
        "An oEmbed-compliant service should have a non-empty rdfs:label value."
    }
