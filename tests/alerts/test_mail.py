import email
import email.policy
import socket
from concurrent.futures import ThreadPoolExecutor

from tests.alerts.looks import look
from tests.support.web import product


def receive_one_mail(listener):
    connection, _ = listener.accept()
    with connection, connection.makefile("rb") as lines:
        connection.sendall(b"220 ready\r\n")
        for line in lines:
            if line.upper().startswith(b"DATA"):
                connection.sendall(b"354 go on\r\n")
                mail = b"".join(iter(lines.readline, b".\r\n"))
            connection.sendall(b"221 bye\r\n" if line.upper().startswith(b"QUIT") else b"250 fine\r\n")
    return email.message_from_bytes(mail, policy=email.policy.default)


def test_a_title_stays_text_in_a_mail(sqlite_warehouse):
    look(sqlite_warehouse, "north", 0, product("Lampe für <a href=x>alle</a>", "5"))
    with socket.create_server(("127.0.0.1", 0)) as listener, ThreadPoolExecutor(1) as pool:
        listener.settimeout(120)
        port = listener.getsockname()[1]
        address = f"mailto://127.0.0.1:{port}?smtp=127.0.0.1&from=me@example.com&to=you@example.com&rto=120&format=html"
        sqlite_warehouse.watch(under=10, notify=address, name="Lamps\r\nBcc: other@example.com")
        received = pool.submit(receive_one_mail, listener)
        assert sqlite_warehouse.check_alerts().errors == ()
        mail = received.result()
    assert mail["Bcc"] is None and mail["Subject"].startswith("Lamps")
    body = mail.get_body(("html",)).get_content()
    assert "für" in body and "&lt;a" in body and "<a " not in body
