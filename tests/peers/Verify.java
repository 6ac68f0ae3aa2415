import java.io.File;
import java.io.FileInputStream;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import javax.xml.crypto.dsig.XMLSignature;
import javax.xml.crypto.dsig.XMLSignatureFactory;
import javax.xml.crypto.dsig.dom.DOMValidateContext;
import javax.xml.parsers.DocumentBuilderFactory;
import org.apache.ws.security.WSSecurityEngine;
import org.apache.ws.security.WSSecurityException;
import org.apache.ws.security.components.crypto.Merlin;
import org.w3c.dom.Document;
import org.w3c.dom.Element;

/** Prints whether each file's signature holds. Usage: Verify javax|wss4j CERTIFICATE FILE... */
public class Verify {
    static final String WSU = "http://docs.oasis-open.org/wss/2004/01/oasis-200401-wss-wssecurity-utility-1.0.xsd";

    public static void main(String[] args) throws Exception {
        var certificate = CertificateFactory.getInstance("X.509").generateCertificate(new FileInputStream(args[1]));
        var parsers = DocumentBuilderFactory.newDefaultNSInstance();
        for (int i = 2; i < args.length; i++) {
            var document = parsers.newDocumentBuilder().parse(new File(args[i]));
            System.out.println(args[i] + " " + (args[0].equals("wss4j") ? wss4j(document, certificate) : javax(document, certificate)));
        }
    }

    static boolean javax(Document document, Certificate certificate) throws Exception {
        var signature = document.getElementsByTagNameNS(XMLSignature.XMLNS, "Signature").item(0);
        var context = new DOMValidateContext(certificate.getPublicKey(), signature);
        // Java refuses SHA-1 by default, and the manual demands it.
        context.setProperty("org.jcp.xml.dsig.secureValidation", false);
        var elements = document.getElementsByTagName("*");
        for (int i = 0; i < elements.getLength(); i++) {
            var element = (Element) elements.item(i);
            if (element.hasAttributeNS(WSU, "Id")) context.setIdAttributeNS(element, WSU, "Id");
            if (element.hasAttributeNS(null, "Id")) context.setIdAttributeNS(element, null, "Id");
        }
        return XMLSignatureFactory.getInstance("DOM").unmarshalXMLSignature(context).validate(context);
    }

    static boolean wss4j(Document document, Certificate certificate) throws Exception {
        var store = KeyStore.getInstance("JKS");
        store.load(null);
        store.setCertificateEntry("client", certificate);
        var crypto = new Merlin();
        crypto.setKeyStore(store);
        try {
            var results = new WSSecurityEngine().processSecurityHeader(document, null, null, crypto);
            return results.stream().anyMatch(result -> result.get("signature-value") != null);
        } catch (WSSecurityException refusal) {
            System.out.println(refusal);
            return false;
        }
    }
}
