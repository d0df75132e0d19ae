"""A host name's parts, by the public suffix list that tldextract brings. Nothing is downloaded or cached."""

from tldextract import TLDExtract

split_host = TLDExtract(cache_dir=None, suffix_list_urls=(), include_psl_private_domains=True)
