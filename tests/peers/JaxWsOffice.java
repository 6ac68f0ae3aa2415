// An IVC-e back office on JAX-WS, designed from the manual's prose alone (sections 3.2 to 3.5.3).
//
// Usage: J=/usr/share/java
//        java --add-opens java.base/java.lang=ALL-UNNAMED \
//            -cp $J/jaxws-rt.jar:$J/jaxws-api.jar:$J/jws-api.jar:$J/jaxb-api.jar JaxWsOffice.java
//
// Listens on a free port of 127.0.0.1, prints the URL of its WSDL and serves until killed. Each change is appended
// to effects.log in the working directory. A stack trace about monitoring on stderr is harmless.

import com.sun.net.httpserver.HttpServer;
import java.io.*;
import java.net.InetSocketAddress;
import java.nio.file.*;
import java.security.cert.CertificateFactory;
import java.util.*;
import javax.jws.*;
import javax.xml.bind.annotation.*;
import javax.xml.crypto.dsig.*;
import javax.xml.crypto.dsig.dom.DOMValidateContext;
import javax.xml.namespace.QName;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.soap.*;
import javax.xml.ws.*;
import javax.xml.ws.handler.MessageContext;
import javax.xml.ws.handler.soap.*;
import javax.xml.ws.soap.SOAPFaultException;
import org.w3c.dom.Element;

public class JaxWsOffice {
    static final String NS = "http://ws.ivce.backoffice.brasilid.gov.br/";
    static final String WSS = "http://docs.oasis-open.org/wss/2004/01/oasis-200401-wss-wssecurity-";
    static final String WSSE = WSS + "secext-1.0.xsd";
    static final String WSU = WSS + "utility-1.0.xsd";
    static final long KNOWN_CLIENT = 1001;

    public static void main(String[] args) throws Exception {
        // The source launcher's classes are not visible from the default context loader.
        Thread.currentThread().setContextClassLoader(JaxWsOffice.class.getClassLoader());
        HttpServer server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
        String path = "/backoffice/IVCeService";
        Endpoint endpoint = Endpoint.create(new Office());
        endpoint.getBinding().setHandlerChain(new ArrayList<>(List.of(new SignatureCheck())));
        endpoint.publish(server.createContext(path));
        server.start();
        System.out.println("http://127.0.0.1:" + server.getAddress().getPort() + path + "?wsdl");
        System.out.flush();
    }

    @XmlType(name = "WSResult")
    public enum WSResult { SUCESSO, TOKEN_INEXISTENTE }

    @XmlType(name = "statusInicializacao")
    public enum Status { EM_PROCESSAMENTO, CONCLUIDA }

    @XmlType(name = "WSToken")
    public static class WSToken {
        public long idToken;
    }

    /** Manual 3.2.3 j: the body ends with a Signature field that holds the client application's id. */
    @XmlType(name = "WSSignature")
    public static class WSSignature {
        public long id;
    }

    @XmlType(name = "WSVeiculo",
        propOrder = {"placa", "uf", "renavam", "chassi", "marca", "modelo", "anoFabricacao", "cpf", "cnpj"})
    public static class WSVeiculo {
        @XmlElement(required = true) public String placa;
        public String uf;
        public String renavam;
        public String chassi;
        @XmlElement(required = true) public String marca;
        @XmlElement(required = true) public String modelo;
        public Integer anoFabricacao;
        @XmlElement(name = "cpfProprietario") public String cpf;
        @XmlElement(name = "cnpjProprietario") public String cnpj;
    }

    @XmlType(name = "retornoInicializacao", propOrder = {"wsResult", "wsToken"})
    public static class InitReply {
        @XmlElement(required = true) public WSResult wsResult = WSResult.SUCESSO;
        public WSToken wsToken = new WSToken();
    }

    @XmlType(name = "retornoStatusInicializacao", propOrder = {"wsResult", "status", "numeroIVCe"})
    public static class PollReply {
        @XmlElement(required = true) public WSResult wsResult = WSResult.SUCESSO;
        public Status status;
        public Long numeroIVCe;
    }

    @XmlType(name = "erroNegocio", propOrder = {"codigo", "mensagem"})
    public static class RefusalInfo {
        public int codigo;
        public String mensagem;
    }

    @WebFault(name = "NegocioFault", targetNamespace = NS, messageName = "NegocioException")
    public static class NegocioException extends Exception {
        private final RefusalInfo info = new RefusalInfo();

        NegocioException(int code, String message) {
            super(message);
            info.codigo = code;
            info.mensagem = message;
        }

        public RefusalInfo getFaultInfo() {
            return info;
        }
    }

    // Debian's build cannot generate the wrapper beans, so they are written out.

    @XmlType(name = "inicializaIvceTag", propOrder = {"tagId", "Signature"})
    public static class Init {
        @XmlElement(required = true) public String tagId;
        @XmlElement(required = true) public WSSignature Signature;
    }

    @XmlType(name = "inicializaIvceTagResponse")
    public static class InitResponse {
        @XmlElement(name = "return") public InitReply value;
    }

    @XmlType(name = "recuperaStatusInicializacao", propOrder = {"wsToken", "Signature"})
    public static class Poll {
        @XmlElement(required = true) public WSToken wsToken;
        @XmlElement(required = true) public WSSignature Signature;
    }

    @XmlType(name = "recuperaStatusInicializacaoResponse")
    public static class PollResponse {
        @XmlElement(name = "return") public PollReply value;
    }

    @XmlType(name = "vinculaIVCe", propOrder = {"numeroIVCe", "wsVeiculo", "Signature"})
    public static class Bind {
        public long numeroIVCe;
        @XmlElement(required = true) public WSVeiculo wsVeiculo;
        @XmlElement(required = true) public WSSignature Signature;
    }

    @XmlType(name = "vinculaIVCeResponse")
    public static class BindResponse {
        @XmlElement(name = "return") public WSResult value;
    }

    @XmlType(name = "cancelaIVCe", propOrder = {"numeroIVCe", "motivo", "Signature"})
    public static class Cancel {
        public long numeroIVCe;
        public String motivo;
        @XmlElement(required = true) public WSSignature Signature;
    }

    @XmlType(name = "cancelaIVCeResponse")
    public static class CancelResponse {
        @XmlElement(name = "return") public WSResult value;
    }

    static class Tag {
        String tid;
        long number;
        boolean polled, bound, cancelled;
    }

    @WebService(name = "IVCe", serviceName = "IVCeService", portName = "IVCePort", targetNamespace = NS)
    public static class Office {
        private final Set<String> tids = new HashSet<>();
        private final Map<Long, Tag> byToken = new HashMap<>();
        private final Map<Long, Tag> byNumber = new HashMap<>();

        @RequestWrapper(className = "JaxWsOffice$Init")
        @ResponseWrapper(className = "JaxWsOffice$InitResponse")
        public synchronized InitReply inicializaIvceTag(
                @WebParam(name = "tagId") String tid,
                @WebParam(name = "Signature") WSSignature client) throws NegocioException {
            admit(client);
            require(tid != null && tid.matches("\\p{XDigit}{1,32}"), 102, "Parâmetro inválido: tagId");
            require(tids.add(tid.toUpperCase(Locale.ROOT)), 201, "Tag já inicializada");
            Tag tag = new Tag();
            tag.tid = tid;
            tag.number = 76_000_000_000L + tids.size();
            InitReply reply = new InitReply();
            reply.wsToken.idToken = 5_000_000_000L + tids.size();
            byToken.put(reply.wsToken.idToken, tag);
            effect("inicializaIvceTag tid=" + tid);
            return reply;
        }

        @RequestWrapper(className = "JaxWsOffice$Poll")
        @ResponseWrapper(className = "JaxWsOffice$PollResponse")
        public synchronized PollReply recuperaStatusInicializacao(
                @WebParam(name = "wsToken") WSToken token,
                @WebParam(name = "Signature") WSSignature client) throws NegocioException {
            admit(client);
            require(token != null, 102, "Parâmetro inválido: wsToken");
            Tag tag = byToken.get(token.idToken);
            PollReply reply = new PollReply();
            if (tag == null) {
                reply.wsResult = WSResult.TOKEN_INEXISTENTE;
            } else if (!tag.polled) {
                tag.polled = true;
                reply.status = Status.EM_PROCESSAMENTO;
            } else {
                byNumber.put(tag.number, tag);
                reply.status = Status.CONCLUIDA;
                reply.numeroIVCe = tag.number;
            }
            return reply;
        }

        @RequestWrapper(className = "JaxWsOffice$Bind")
        @ResponseWrapper(className = "JaxWsOffice$BindResponse")
        public synchronized WSResult vinculaIVCe(
                @WebParam(name = "numeroIVCe") long number,
                @WebParam(name = "wsVeiculo") WSVeiculo vehicle,
                @WebParam(name = "Signature") WSSignature client) throws NegocioException {
            admit(client);
            require(vehicle != null && filled(vehicle.placa) && filled(vehicle.marca) && filled(vehicle.modelo),
                102, "Parâmetro inválido: placa, marca e modelo são obrigatórios");
            boolean person = vehicle.cpf != null;
            require(person ? vehicle.cnpj == null && vehicle.cpf.matches("\\d{11}")
                    : vehicle.cnpj != null && vehicle.cnpj.matches("[0-9A-Z]{12}\\d{2}"),
                102, "Parâmetro inválido: informe o CPF ou o CNPJ do proprietário");
            Tag tag = active(number);
            require(!tag.bound, 203, "IVC-e já vinculado a um veículo");
            require(!vehicle.placa.startsWith("ZZZ"), 301, "Veículo em situação irregular");
            tag.bound = true;
            effect("vinculaIVCe tid=" + tag.tid + " placa=" + vehicle.placa + " marca=" + vehicle.marca
                + " modelo=" + vehicle.modelo + (person ? " cpf=" + vehicle.cpf : " cnpj=" + vehicle.cnpj));
            return WSResult.SUCESSO;
        }

        @RequestWrapper(className = "JaxWsOffice$Cancel")
        @ResponseWrapper(className = "JaxWsOffice$CancelResponse")
        public synchronized WSResult cancelaIVCe(
                @WebParam(name = "numeroIVCe") long number,
                @WebParam(name = "motivo") String reason,
                @WebParam(name = "Signature") WSSignature client) throws NegocioException {
            admit(client);
            Tag tag = active(number);
            tag.cancelled = true;
            effect("cancelaIVCe tid=" + tag.tid);
            return WSResult.SUCESSO;
        }

        private Tag active(long number) throws NegocioException {
            Tag tag = byNumber.get(number);
            require(tag != null, 202, "IVC-e não inicializado");
            require(!tag.cancelled, 204, "IVC-e cancelado");
            return tag;
        }
    }

    static void admit(WSSignature client) throws NegocioException {
        require(client != null && client.id == KNOWN_CLIENT, 101, "Aplicativo cliente não cadastrado");
    }

    static void require(boolean condition, int code, String message) throws NegocioException {
        if (!condition) throw new NegocioException(code, message);
    }

    static boolean filled(String text) {
        return text != null && !text.isBlank();
    }

    static void effect(String line) {
        try {
            Files.writeString(Path.of("effects.log"), line.replaceAll("\\R", " ") + "\n",
                StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Manual 3.4.1. Any certificate is accepted: only the signature is checked. */
    public static class SignatureCheck implements SOAPHandler<SOAPMessageContext> {
        public boolean handleMessage(SOAPMessageContext context) {
            if ((Boolean) context.get(MessageContext.MESSAGE_OUTBOUND_PROPERTY)) return true;
            try {
                verify(context.getMessage());
                return true;
            } catch (Exception e) {
                try {
                    throw new SOAPFaultException(SOAPFactory.newInstance().createFault(
                        "Assinatura digital inválida: " + e.getMessage(), new QName(WSSE, "FailedCheck", "wsse")));
                } catch (SOAPException broken) {
                    throw new WebServiceException(broken);
                }
            }
        }

        static void verify(SOAPMessage message) throws Exception {
            // SAAJ's nodes are proxies that the signature API cannot walk, so parse a plain copy.
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            message.writeTo(bytes);
            DocumentBuilderFactory parsers = DocumentBuilderFactory.newDefaultNSInstance();
            parsers.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);
            Element envelope = parsers.newDocumentBuilder()
                .parse(new ByteArrayInputStream(bytes.toByteArray())).getDocumentElement();
            String soap = envelope.getNamespaceURI();
            Element body = child(envelope, soap, "Body");
            Element security = child(child(envelope, soap, "Header"), WSSE, "Security");
            Element element = child(security, XMLSignature.XMLNS, "Signature");
            Element certificate = element;
            for (String name : List.of("KeyInfo", "X509Data", "X509Certificate")) {
                certificate = child(certificate, XMLSignature.XMLNS, name);
            }
            var der = new ByteArrayInputStream(Base64.getMimeDecoder().decode(certificate.getTextContent()));
            var key = CertificateFactory.getInstance("X.509").generateCertificate(der).getPublicKey();
            check(body.hasAttributeNS(WSU, "Id"), "Body sem wsu:Id");
            DOMValidateContext validation = new DOMValidateContext(key, element);
            validation.setProperty("org.jcp.xml.dsig.secureValidation", false);
            validation.setIdAttributeNS(body, WSU, "Id");
            XMLSignature signature = XMLSignatureFactory.getInstance("DOM").unmarshalXMLSignature(validation);
            SignedInfo info = signature.getSignedInfo();
            check(info.getSignatureMethod().getAlgorithm().equals(SignatureMethod.RSA_SHA1), "use RSA-SHA1");
            for (Reference reference : info.getReferences()) {
                check(("#" + body.getAttributeNS(WSU, "Id")).equals(reference.getURI()),
                    "Reference não aponta para o Body");
            }
            check(signature.validate(validation), "o hash ou a assinatura não confere");
        }

        static Element child(Element parent, String namespace, String name) throws XMLSignatureException {
            for (var node = parent.getFirstChild(); node != null; node = node.getNextSibling()) {
                if (namespace.equals(node.getNamespaceURI()) && name.equals(node.getLocalName())) return (Element) node;
            }
            throw new XMLSignatureException("elemento " + name + " ausente");
        }

        static void check(boolean condition, String problem) throws XMLSignatureException {
            if (!condition) throw new XMLSignatureException(problem);
        }

        public Set<QName> getHeaders() {
            return Set.of(new QName(WSSE, "Security"));
        }

        public boolean handleFault(SOAPMessageContext context) {
            return true;
        }

        public void close(MessageContext context) {}
    }
}
