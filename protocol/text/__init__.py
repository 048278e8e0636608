"""The only reader of English: a card's text into the abilities that `protocol.rules` plays."""
