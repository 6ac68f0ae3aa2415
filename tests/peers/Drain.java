// The benchmark's Java peer, which works as speed.py's `drain` does. It prints the seconds of its third run, on a warm JVM.

import java.io.*;
import java.net.*;
import java.nio.file.*;
import java.security.*;
import java.security.cert.X509Certificate;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.util.*;
import java.util.concurrent.*;
import javax.xml.XMLConstants;
import javax.xml.crypto.dsig.*;
import javax.xml.crypto.dsig.dom.*;
import javax.xml.crypto.dsig.spec.*;
import javax.xml.parsers.*;
import javax.xml.transform.Transformer;
import javax.xml.transform.TransformerFactory;
import javax.xml.transform.dom.DOMSource;
import javax.xml.transform.stream.StreamResult;
import javax.xml.validation.*;
import org.w3c.dom.*;

public class Drain {
    static final String SOAP = "http://schemas.xmlsoap.org/soap/envelope/";
    static final String WSS = "http://docs.oasis-open.org/wss/2004/01/oasis-200401-wss-wssecurity-%s-1.0.xsd";
    static final String IVCE = "http://webservices.brasil-id.org.br/ivce/", UTILITY = WSS.formatted("utility");
    static final String[] VEHICLE = ("placa renavam chassi uf exercicio anoFabricacao anoModelo marcaModelo especie tipo "
        + "categoria carroceria cor combustivel motor eixos pbtKg cmtKg capacidadeKg").split(" ");
    static final int ON_WIRE = 8;
    static PrivateKey key;
    static X509Certificate certificate;
    static Schema schema;
    static URL address;

    /** One thread's tools. */
    static class Own {
        final DocumentBuilder builder;
        final Transformer writer;
        final Validator validator = schema.newValidator();
        final XMLSignatureFactory signatures = XMLSignatureFactory.getInstance("DOM");

        Own() {
            try {
                builder = DocumentBuilderFactory.newDefaultNSInstance().newDocumentBuilder();
                writer = TransformerFactory.newInstance().newTransformer();
            } catch (Exception error) {
                throw new IllegalStateException(error);
            }
        }

        static Element add(Node parent, String namespace, String name, String text) {
            var document = parent instanceof Document own ? own : parent.getOwnerDocument();
            var child = (Element) parent.appendChild(document.createElementNS(namespace, name));
            if (namespace != null) child.setAttributeNS(XMLConstants.XMLNS_ATTRIBUTE_NS_URI, "xmlns:" + child.getPrefix(), namespace);
            child.setTextContent(text);
            return child;
        }

        byte[] envelope(Map<String, String> job) throws Exception {
            var root = add(builder.newDocument(), SOAP, "s:Envelope", null);
            var security = add(add(root, SOAP, "s:Header", null), WSS.formatted("secext"), "wsse:Security", null);
            var body = add(root, SOAP, "s:Body", null);
            body.setAttributeNS(XMLConstants.XMLNS_ATTRIBUTE_NS_URI, "xmlns:wsu", UTILITY);
            body.setAttributeNS(UTILITY, "wsu:Id", "body");
            body.setIdAttributeNS(UTILITY, "Id", true);
            var request = add(body, IVCE, "n:vinculaIVCe", null);
            add(request, null, "tid", job.get("tid"));
            var vehicle = add(request, null, "veiculo", null);
            for (var name : VEHICLE) if (job.containsKey(name)) add(vehicle, null, name, job.get(name));
            var owner = add(vehicle, null, "proprietario", null);
            add(owner, null, "nome", job.get("proprietarioNome"));
            add(owner, null, "documento", job.get("proprietarioDocumento"));
            add(request, null, "dataInstalacao", job.get("time"));
            add(request, null, "Signature", "1001");
            validator.validate(new DOMSource(request));

            var transforms = List.of(signatures.newTransform(Transform.ENVELOPED, (TransformParameterSpec) null),
                signatures.newTransform(CanonicalizationMethod.EXCLUSIVE, (TransformParameterSpec) null));
            var reference = signatures.newReference("#body", signatures.newDigestMethod(DigestMethod.SHA1, null), transforms, null, null);
            var signed = signatures.newSignedInfo(
                signatures.newCanonicalizationMethod(CanonicalizationMethod.EXCLUSIVE, (C14NMethodParameterSpec) null),
                signatures.newSignatureMethod(SignatureMethod.RSA_SHA1, null), List.of(reference));
            var keys = signatures.getKeyInfoFactory();
            signatures.newXMLSignature(signed, keys.newKeyInfo(List.of(keys.newX509Data(List.of(certificate))))).sign(new DOMSignContext(key, security));
            var check = new DOMValidateContext(certificate.getPublicKey(), security.getFirstChild());
            check.setProperty("org.jcp.xml.dsig.secureValidation", false);
            if (!signatures.unmarshalXMLSignature(check).validate(check)) throw new SignatureException();
            var bytes = new ByteArrayOutputStream();
            writer.transform(new DOMSource(root), new StreamResult(bytes));
            return bytes.toByteArray();
        }

        byte[] send(byte[] message) throws Exception {
            var link = (HttpURLConnection) address.openConnection();
            link.setDoOutput(true);
            link.setRequestProperty("Content-Type", "text/xml");
            link.getOutputStream().write(message);
            var reply = link.getInputStream().readAllBytes();
            var result = builder.parse(new ByteArrayInputStream(reply)).getElementsByTagName("resultado").item(0);
            if (!result.getTextContent().equals("SUCESSO")) throw new IOException("refused");
            return reply;
        }
    }

    static void write(PreparedStatement statement, int first, List<byte[]> messages) throws Exception {
        for (var message : messages) {
            statement.setBytes(1, message);
            statement.setInt(2, first++);
            statement.execute();
        }
    }

    static List<byte[]> all(List<Future<byte[]>> work) throws Exception {
        var results = new ArrayList<byte[]>();
        for (var result : work) results.add(result.get());
        return results;
    }

    public static void main(String[] arguments) throws Exception {
        System.setProperty("http.maxConnections", "8");
        address = URI.create("http://" + arguments[0] + "/ivce").toURL();
        schema = SchemaFactory.newInstance(XMLConstants.W3C_XML_SCHEMA_NS_URI).newSchema(new File(arguments[1]));
        var store = KeyStore.getInstance(new File("key.pfx"), "x".toCharArray());
        var alias = store.aliases().nextElement();
        key = (PrivateKey) store.getKey(alias, "x".toCharArray());
        certificate = (X509Certificate) store.getCertificate(alias);
        var jobs = new ArrayList<Map<String, String>>();
        var pair = java.util.regex.Pattern.compile("\"(\\w+)\":\"([^\"]*)\"");
        for (var object : Files.readString(Path.of("jobs.json")).split("\\},")) {
            var job = new HashMap<String, String>();
            pair.matcher(object).results().forEach(found -> job.put(
                java.util.regex.Pattern.compile("_(.)").matcher(found.group(1)).replaceAll(letter -> letter.group(1).toUpperCase()), found.group(2)));
            jobs.add(job);
        }

        var signers = Executors.newFixedThreadPool(Runtime.getRuntime().availableProcessors());
        var senders = Executors.newFixedThreadPool(ON_WIRE);
        var own = ThreadLocal.withInitial(Own::new);
        double seconds = 0;
        for (int run = 0; run < 3; run++) {
            try (var database = DriverManager.getConnection("jdbc:sqlite:java.db?journal_mode=WAL&synchronous=FULL")) {
                database.createStatement().executeUpdate("CREATE TABLE jobs (id INTEGER PRIMARY KEY, state, envelope, reply)");
                var sending = database.prepareStatement("INSERT INTO jobs VALUES (?2, 'sending', ?1, NULL)");
                var done = database.prepareStatement("UPDATE jobs SET state = 'done', reply = ?1 WHERE id = ?2");
                database.setAutoCommit(false);
                long started = System.nanoTime();
                var signed = jobs.stream().map(job -> signers.submit(() -> own.get().envelope(job))).toList();
                List<byte[]> replies = List.of();
                for (int first = 0; first <= jobs.size(); first += ON_WIRE) {
                    var messages = all(signed.subList(first, Math.min(first + ON_WIRE, jobs.size())));
                    write(done, first - ON_WIRE, replies);
                    write(sending, first, messages);
                    database.commit();
                    replies = all(messages.stream().map(message -> senders.submit(() -> own.get().send(message))).toList());
                }
                seconds = (System.nanoTime() - started) / 1e9;
            }
            Files.delete(Path.of("java.db"));
        }
        signers.shutdown();
        senders.shutdown();
        System.out.println(seconds);
    }
}
