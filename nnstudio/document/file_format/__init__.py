"""The JSON format. `storage` opens and saves; `schema` lists the keys."""
