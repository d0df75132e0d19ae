"""Where a public page cannot send the journals spider. A proxy on loopback plays the public sites."""

from datetime import UTC, datetime, timedelta

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from library import QUICK, SPIDER, contents, paper, redirect, through
from support.server import Reply, Server


def test_a_public_page_leads_to_no_private_address(server, other_server, crawl, tmp_path):
    secret = other_server.add("/secret", paper(1))
    with_pdf = paper(2).replace("</head>", f'<meta name="citation_pdf_url" content="{secret}"></head>')
    public = {
        "/302": redirect(secret),
        "/refresh": f'<html><head><meta http-equiv="refresh" content="0; url={secret}"></head></html>',
        "/header": Reply("<p>One moment</p>", headers={"Refresh": f"0; url={secret}"}),
        "/feed": Reply(f"<rss><item><link>{secret}</link></item></rss>", content_type="text/xml"),
        "/toc": contents([3, 4, 5], link="/302?{}"),
        "/pdf": with_pdf,
    }
    urls = [
        server.add(f"http://journal.example{path}", page) and f"http://journal.example{path}"
        for path, page in public.items()
    ]
    server.add("http://journal.example/robots.txt", redirect(secret))
    other_server.pages |= {f"/paper/{number}": paper(number) for number in (6, 7, 8)}
    intranet = other_server.add("/intranet", redirect(other_server.add("/toc", contents([6, 7, 8]))))

    arguments = {"urls": [*urls, intranet], "pdfs": str(tmp_path / "pdfs")}
    done = crawl(spider=SPIDER, arguments=arguments, settings=QUICK, env=through(server))
    assert other_server.hits_on("/secret") == []
    refused = [item for item in done.items if item["input"] != intranet]
    assert sorted(item["status"] for item in refused) == [*["failed"] * 7, "ok"]
    assert all("WEBEXTRACT_ALLOW_PRIVATE_ADDRESSES" in item["reason"] for item in refused)
    assert [item["status"] for item in done.items if item["input"] == intranet] == ["ok"] * 3


def self_signed(path):
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name.from_rfc4514_string("CN=127.0.0.1")
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now, now + timedelta(days=1))
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    path.write_bytes(private + builder.sign(key, hashes.SHA256()).public_bytes(pem))
    return path


def test_a_bad_certificate_is_refused_until_the_setting_that_the_row_names_is_set(crawl, tmp_path):
    with Server(self_signed(tmp_path / "site.pem")) as site:
        arguments = {"urls": [site.add("/paper", paper(1))]}
        [refused] = crawl(spider=SPIDER, arguments=arguments, settings=QUICK).items
        assert (refused["status"], site.hits) == ("failed", [])
        assert "DOWNLOAD_VERIFY_CERTIFICATES = False" in refused["reason"]
        [read] = crawl(
            spider=SPIDER, arguments=arguments, settings=QUICK | {"DOWNLOAD_VERIFY_CERTIFICATES": False}
        ).items
        assert read["status"] == "ok"
