"""PDFs in the system service's sandbox, where a worker starts poppler."""

PDF = "/usr/share/doc/flipd/examples/books/catalogue.pdf"


def test_a_members_pdf_is_sent_along_and_drawn(booted):
    booted.sh("apt-get install -y -qq poppler-utils")
    booted.sh(
        f"""set -e
        cp {PDF} a.pdf
        echo '{{"size": [160, 120], "layers": [{{"book": {{"pages": "a.pdf", "turned": 1.5}}}}]}}' >job.json
        flipd submit job.json -o sent.png; flipd render job.json -o direct.png
        cmp sent.png direct.png""",
        "ann",
    )
