"""How literally compounds and particle verbs keep the meanings of their parts."""
