// A TLS front end on JSSE, with the habits of older government servers.
//
// Usage: java TlsFront.java SERVER_P12 ROOT_PEM UPSTREAM_URL      (the PKCS#12 password is "segredo")
//
// Opens one port of 127.0.0.1 per mode, prints them as one line of JSON and serves until killed:
//   renegotiate  TLS 1.2; no certificate at first, then each POST must give one in a full renegotiation
//   cbc          TLS 1.2, two CBC suites, certificate required
//   static_rsa   TLS 1.2, RSA key exchange only, certificate required
//   chain        TLS 1.2 and 1.3, certificate required
// Only ROOT_PEM is trusted, so a client must send its intermediate. Requests keep their own path and query and go
// to the host and port of UPSTREAM_URL. Each adds a line to tls.log in the working directory: mode, method,
// protocol, cipher suite, number of client certificates. The reason for a dropped connection goes to stderr.

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.*;
import java.net.*;
import java.net.http.*;
import java.nio.file.*;
import java.security.KeyStore;
import java.security.Security;
import java.security.cert.CertificateFactory;
import java.util.*;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.net.ssl.*;

public class TlsFront {
    static final char[] PASSWORD = "segredo".toCharArray();
    static final String STATIC_RSA = "TLS_RSA_WITH_AES_128_CBC_SHA";
    static final long HANDSHAKE_NANOS = 30_000_000_000L;
    static HttpClient client;
    static String upstream;

    public static void main(String[] args) throws Exception {
        if (args.length != 3) {
            System.err.println("usage: java TlsFront.java SERVER_P12 ROOT_PEM UPSTREAM_URL");
            System.exit(2);
        }
        // Newer JDKs disable RSA key exchange by default.
        Security.setProperty("jdk.tls.disabledAlgorithms", "SSLv3, TLSv1, TLSv1.1, RC4, DES, anon, NULL");
        // A ticket would let a client resume a session that was invalidated to force a full handshake.
        System.setProperty("jdk.tls.server.enableSessionTicketExtension", "false");
        URI url = URI.create(args[2]);
        upstream = url.getScheme() + "://" + url.getRawAuthority();
        client = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1).proxy(HttpClient.Builder.NO_PROXY).build();

        KeyManagerFactory keys = KeyManagerFactory.getInstance("SunX509");
        keys.init(KeyStore.getInstance(new File(args[0]), PASSWORD), PASSWORD);
        KeyStore roots = KeyStore.getInstance("PKCS12");
        roots.load(null, null);
        try (InputStream pem = new FileInputStream(args[1])) {
            roots.setCertificateEntry("root", CertificateFactory.getInstance("X.509").generateCertificate(pem));
        }
        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(roots);

        StringJoiner ports = new StringJoiner(", ", "{", "}");
        for (String mode : List.of("renegotiate", "cbc", "static_rsa", "chain")) {
            // One context per mode, so that no session is resumed across ports.
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
            SSLServerSocket server = (SSLServerSocket) context.getServerSocketFactory()
                .createServerSocket(0, 50, InetAddress.getByName("127.0.0.1"));
            server.setEnabledProtocols(
                mode.equals("chain") ? new String[] {"TLSv1.3", "TLSv1.2"} : new String[] {"TLSv1.2"});
            server.setNeedClientAuth(!mode.equals("renegotiate"));
            if (mode.equals("cbc")) {
                server.setEnabledCipherSuites(new String[] {"TLS_ECDHE_RSA_WITH_AES_256_CBC_SHA384", STATIC_RSA});
            } else if (mode.equals("static_rsa")) {
                server.setEnabledCipherSuites(new String[] {STATIC_RSA});
            }
            new Thread(() -> accept(mode, server)).start();
            ports.add("\"" + mode + "\": " + server.getLocalPort());
        }
        System.out.println(ports);
        System.out.flush();
    }

    static void accept(String mode, SSLServerSocket server) {
        while (true) {
            try {
                SSLSocket socket = (SSLSocket) server.accept();
                new Thread(() -> serve(mode, socket)).start();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    static void serve(String mode, SSLSocket socket) {
        try (socket) {
            socket.setTcpNoDelay(true);
            InputStream in = new BufferedInputStream(socket.getInputStream());
            while (exchange(mode, socket, in)) {}
        } catch (Exception e) {
            System.err.println(mode + ": " + e);
        }
    }

    /** Serves one request and tells whether the connection stays open. */
    static boolean exchange(String mode, SSLSocket socket, InputStream in) throws Exception {
        String[] start = line(in).split(" ");
        if (start[0].isEmpty()) return false;
        if (start.length != 3 || !start[1].startsWith("/")) throw new IOException("bad request line");
        String method = start[0];
        Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (String line = line(in); !line.isEmpty(); line = line(in)) {
            String[] pair = line.split(":", 2);
            headers.put(pair[0], pair[1].trim());
        }
        OutputStream out = socket.getOutputStream();
        if ("100-continue".equalsIgnoreCase(headers.get("Expect"))) {
            out.write("HTTP/1.1 100 Continue\r\n\r\n".getBytes(ISO_8859_1));
        }
        int length = Integer.parseInt(headers.getOrDefault("Content-Length", "0"));
        byte[] body = in.readNBytes(length);
        if (body.length < length) throw new EOFException("request cut short");
        if (mode.equals("renegotiate") && method.equals("POST")) renegotiate(socket, in);

        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(upstream + start[1]))
            .method(method, HttpRequest.BodyPublishers.ofByteArray(body));
        for (String name : List.of("Content-Type", "SOAPAction")) {
            if (headers.containsKey(name)) request.header(name, headers.get(name));
        }
        log(mode, method, socket.getSession());
        int status = 502;
        String type = null;
        byte[] content = {};
        try {
            HttpResponse<byte[]> response = client.send(request.build(), HttpResponse.BodyHandlers.ofByteArray());
            status = response.statusCode();
            type = response.headers().firstValue("Content-Type").orElse(null);
            content = response.body();
        } catch (IOException e) {
            System.err.println(mode + ": upstream: " + e);
        }
        boolean keep = !"close".equalsIgnoreCase(headers.get("Connection"));
        out.write(("HTTP/1.1 " + status + (status < 400 ? " OK" : " Error") + "\r\n"
            + (type == null ? "" : "Content-Type: " + type + "\r\n")
            + (keep ? "" : "Connection: close\r\n")
            + "Content-Length: " + content.length + "\r\n\r\n").getBytes(ISO_8859_1));
        out.write(content);
        out.flush();
        return keep;
    }

    /** Returns only after a new full handshake has given a trusted certificate. */
    static void renegotiate(SSLSocket socket, InputStream in) throws IOException {
        AtomicBoolean finished = new AtomicBoolean();
        HandshakeCompletedListener listener = event -> finished.set(true);
        socket.addHandshakeCompletedListener(listener);
        socket.getSession().invalidate();
        socket.setNeedClientAuth(true);
        // This only sends HelloRequest. The rest of the handshake runs inside reads.
        socket.startHandshake();
        socket.setSoTimeout(20);
        long began = System.nanoTime();
        while (!finished.get()) {
            if (System.nanoTime() - began > HANDSHAKE_NANOS) throw new SSLException("renegotiation timed out");
            try {
                throw new SSLException(in.read() < 0 ? "closed during renegotiation" : "data during renegotiation");
            } catch (SocketTimeoutException expected) {
                // No application data is due until the reply.
            }
        }
        socket.setSoTimeout(0);
        socket.removeHandshakeCompletedListener(listener);
        if (certificates(socket.getSession()) == 0) throw new SSLException("no client certificate");
    }

    static int certificates(SSLSession session) {
        try {
            return session.getPeerCertificates().length;
        } catch (SSLPeerUnverifiedException e) {
            return 0;
        }
    }

    static synchronized void log(String mode, String method, SSLSession session) throws IOException {
        String line = String.join(" ", mode, method, session.getProtocol(), session.getCipherSuite());
        Files.writeString(Path.of("tls.log"), line + " " + certificates(session) + "\n",
            StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    }

    /** One line without its ending; empty at the end of the stream. */
    static String line(InputStream in) throws IOException {
        StringBuilder text = new StringBuilder();
        for (int c = in.read(); c >= 0 && c != '\n'; c = in.read()) {
            if (c != '\r') text.append((char) c);
        }
        return text.toString();
    }
}
