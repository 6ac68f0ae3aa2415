; A per-user installer. The data folder lies elsewhere, so upgrading and uninstalling never touch it.
Target amd64-unicode
!include MUI2.nsh
!include LogicLib.nsh

!define NAME "IVC-e Console"
!define REGISTRATION "Software\Microsoft\Windows\CurrentVersion\Uninstall\ivce-console"
!define WEBVIEW "Microsoft\EdgeUpdate\Clients\{F3017226-FE2A-4295-8BDF-00C3A9A7E4C5}"

Name "${NAME}"
OutFile "${OUTPUT}"
InstallDir "$LOCALAPPDATA\Programs\${NAME}"
RequestExecutionLevel user
!define MUI_ICON "../icons/icon.ico"
!define MUI_FINISHPAGE_RUN "$INSTDIR\ivce-console.exe"
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE PortugueseBR

Section
  SetOutPath $INSTDIR
  File "${PROGRAMS}/ivce-console.exe"
  File "${PROGRAMS}/ivce.exe"
  ; Only the GNU toolchain's build loads it as a DLL.
  File /nonfatal "${PROGRAMS}/WebView2Loader.dll"
  File "/oname=LICENSE.txt" "../LICENSE"
  WriteUninstaller "$INSTDIR\uninstall.exe"
  CreateShortcut "$SMPROGRAMS\${NAME}.lnk" "$INSTDIR\ivce-console.exe"
  WriteRegStr HKCU "${REGISTRATION}" DisplayName "${NAME}"
  WriteRegStr HKCU "${REGISTRATION}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${REGISTRATION}" DisplayIcon "$INSTDIR\ivce-console.exe"
  WriteRegStr HKCU "${REGISTRATION}" UninstallString '"$INSTDIR\uninstall.exe"'

  ReadRegStr $0 HKLM "Software\WOW6432Node\${WEBVIEW}" pv
  ReadRegStr $1 HKCU "Software\${WEBVIEW}" pv
  ${If} "$0$1" == ""
  ${OrIf} "$0$1" == "0.0.0.0"
    MessageBox MB_OK|MB_ICONEXCLAMATION "A janela precisa do Microsoft Edge WebView2, que não está neste computador. \
      Instale o Evergreen Runtime de https://developer.microsoft.com/microsoft-edge/webview2" /SD IDOK
  ${EndIf}
SectionEnd

Section Uninstall
  Delete "$INSTDIR\ivce-console.exe"
  Delete "$INSTDIR\ivce.exe"
  Delete "$INSTDIR\WebView2Loader.dll"
  Delete "$INSTDIR\LICENSE.txt"
  Delete "$INSTDIR\uninstall.exe"
  RMDir $INSTDIR
  Delete "$SMPROGRAMS\${NAME}.lnk"
  DeleteRegKey HKCU "${REGISTRATION}"
SectionEnd
