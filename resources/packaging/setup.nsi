; The Windows installer. Debian's makensis builds it from the Windows bundle, and puts it beside that:
;
;   makensis -DBUNDLE="$PWD/dist/mvlr" resources/packaging/setup.nsi

!ifndef VERSION
  !searchparse /file ../../mvlr_gui/__init__.py `__version__ = "` VERSION `"`
!endif
!define NAME "MVLR Lab"
!define LIBRARIES "mvlr-libraries"
!define FILE_TYPE "MVLRLab.Project"
!define CLASSES "Software\Classes"
!define LISTING "Software\Microsoft\Windows\CurrentVersion\Uninstall\mvlr-lab"
; NSIS adds the last part of this to a folder that the user browses to.
!define USER_FOLDER "$LOCALAPPDATA\Programs\${NAME}"
!define STATUS_IN_USE 3
!define STATUS_NOT_ALLOWED 5

Target amd64-unicode
Name "${NAME}"
OutFile "${BUNDLE}/../mvlr-lab-${VERSION}-windows-setup.exe"
SetCompressor /SOLID lzma
SetCompressorDictSize 32
RequestExecutionLevel user
ManifestDPIAware true
InstallDir "${USER_FOLDER}"
BrandingText "${NAME} ${VERSION}"

!include FileFunc.nsh
!include LogicLib.nsh
!include MUI2.nsh

!define MUI_ICON "${BUNDLE}/${LIBRARIES}/mvlr.ico"
!define MUI_UNICON "${MUI_ICON}"
!define MUI_FINISHPAGE_RUN "$INSTDIR\mvlr.exe"
!define MUI_UNCONFIRMPAGE_TEXT_TOP "${NAME} will be removed. Your projects, lessons and preferences stay."
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

!macro GiveUp STATUS TEXT
  MessageBox MB_OK|MB_ICONSTOP "${TEXT}" /SD IDOK
  SetErrorLevel ${STATUS}
  Quit
!macroend

!macro UseMachineWideEntries
  UserInfo::GetAccountType
  Pop $0
  ${If} $0 != "Admin"
    !insertmacro GiveUp ${STATUS_NOT_ALLOWED} "To change ${NAME} for all users, run this as an administrator."
  ${EndIf}
  SetShellVarContext all
!macroend

; A running program cannot be opened for writing. Deleting its libraries would crash it, with unsaved work.
!macro WaitUntilClosed PROGRAM
  ${DoWhile} ${FileExists} "$INSTDIR\${PROGRAM}"
    ClearErrors
    FileOpen $0 "$INSTDIR\${PROGRAM}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    ${IfNot} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "${NAME} is running, or its folder is \
        read-only. Close it, and choose Retry." /SD IDCANCEL IDRETRY`
      SetErrorLevel ${STATUS_IN_USE}
      Quit
    ${EndIf}
  ${Loop}
!macroend

; By name, since a user may have saved work in the same folder.
!macro RemoveProgram
  !insertmacro WaitUntilClosed mvlr.exe
  !insertmacro WaitUntilClosed mvlr-fit.exe
  RMDir /r "$INSTDIR\${LIBRARIES}"
  Delete "$INSTDIR\mvlr.exe"
  Delete "$INSTDIR\mvlr-fit.exe"
  Delete "$INSTDIR\THIRD-PARTY-NOTICES.txt"
  Delete "$INSTDIR\uninstall.exe"
!macroend

Function .onInit
  StrCpy $1 "${USER_FOLDER}"
  StrCpy $2 $1
  ${GetParameters} $0
  ClearErrors
  ${GetOptions} $0 "/AllUsers" $0
  ${IfNot} ${Errors}
    !insertmacro UseMachineWideEntries
    StrCpy $2 "$PROGRAMFILES64\${NAME}"
  ${EndIf}
  ; Unless /D= has named another folder, take the older version's, or else the usual one.
  ${If} $INSTDIR == $1
    ReadRegStr $INSTDIR SHCTX "${LISTING}" InstallLocation
    ${If} $INSTDIR == ""
      StrCpy $INSTDIR $2
    ${EndIf}
  ${EndIf}
FunctionEnd

Section
  !insertmacro RemoveProgram
  SetOutPath "$INSTDIR"
  File /r "${BUNDLE}/*"
  WriteUninstaller "$INSTDIR\uninstall.exe"
  CreateShortcut /NoWorkingDir "$SMPROGRAMS\${NAME}.lnk" "$INSTDIR\mvlr.exe"

  WriteRegStr SHCTX "${CLASSES}\.mvlr" "" "${FILE_TYPE}"
  WriteRegStr SHCTX "${CLASSES}\${FILE_TYPE}" "" "${NAME} project"
  WriteRegStr SHCTX "${CLASSES}\${FILE_TYPE}\DefaultIcon" "" "$INSTDIR\mvlr.exe,0"
  WriteRegStr SHCTX "${CLASSES}\${FILE_TYPE}\shell\open\command" "" '"$INSTDIR\mvlr.exe" "%1"'
  ${RefreshShellIcons}

  WriteRegStr SHCTX "${LISTING}" DisplayName "${NAME}"
  WriteRegStr SHCTX "${LISTING}" DisplayVersion "${VERSION}"
  WriteRegStr SHCTX "${LISTING}" DisplayIcon "$INSTDIR\mvlr.exe,0"
  WriteRegStr SHCTX "${LISTING}" InstallLocation "$INSTDIR"
  WriteRegStr SHCTX "${LISTING}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegStr SHCTX "${LISTING}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
  WriteRegDWORD SHCTX "${LISTING}" NoModify 1
  WriteRegDWORD SHCTX "${LISTING}" NoRepair 1
  SectionGetSize 0 $0
  WriteRegDWORD SHCTX "${LISTING}" EstimatedSize $0
SectionEnd

Function un.onInit
  ReadRegStr $0 HKLM "${LISTING}" InstallLocation
  ${If} $0 == $INSTDIR
    !insertmacro UseMachineWideEntries
  ${EndIf}
FunctionEnd

Section Uninstall
  !insertmacro RemoveProgram
  RMDir "$INSTDIR"
  ; The entries may by now belong to a copy in another folder.
  ReadRegStr $0 SHCTX "${LISTING}" InstallLocation
  ${If} $0 == $INSTDIR
    Delete "$SMPROGRAMS\${NAME}.lnk"
    ReadRegStr $0 SHCTX "${CLASSES}\.mvlr" ""
    ${If} $0 == "${FILE_TYPE}"
      DeleteRegKey SHCTX "${CLASSES}\.mvlr"
    ${EndIf}
    DeleteRegKey SHCTX "${CLASSES}\${FILE_TYPE}"
    ${RefreshShellIcons}
    DeleteRegKey SHCTX "${LISTING}"
  ${EndIf}
SectionEnd
