//! Tables in their users' languages.

use dejabug_report::Part;
use encoding_rs::{BIG5, EUC_KR, Encoding, GB18030, SHIFT_JIS, UTF_8, WINDOWS_1252, WINDOWS_1254};

use super::*;

fn parts<const N: usize>(line: &str) -> [&str; N] {
    Vec::from_iter(line.split('|')).try_into().unwrap()
}

/// Each has report 1 open and filed on the 3rd of February at 17:06, report 2 as its duplicate, and a
/// private report 3.
#[track_caller]
fn check(table: impl AsRef<[u8]>, tracker: &str, name: &str) {
    let Export { reports, summary, withheld, .. } = export(table);
    assert_eq!(outline(&reports).join(", ").replace("A-", ""), "1 open, 2 duplicate 1", "{name}");
    assert_eq!(reports[0].created, "2024-02-03T17:06Z".parse().ok(), "{name}");
    assert_eq!((Vec::from_iter(summary.trackers), withheld.len()), (vec![tracker], 1), "{name}");
    assert!(reports[0].knows(Part::Private), "{name}");
}

#[test]
fn jira_is_read_in_each_language() {
    for line in [
        "Zusammenfassung,Vorgangsschlüssel,Status,Lösung,Erstellt,Sicherheitsstufe,Ausgehende Verknüpfung (Duplikat)|03.02.2024 17:06|Erledigt,Duplikat",
        "Résumé,Clé de ticket,État,Résolution,Création,Niveau de sécurité,Lien de ticket sortant (Duplicate)|03/févr./24 5:06 PM|Fermée,Doublon",
        "Resumen,Clave de incidencia,Estado,Resolución,Creada,Nivel de seguridad,Enlace saliente (Duplicar)|03/feb/24 5:06 p. m.|Cerrada,Duplicada",
        "Resumo,Chave do item,Status,Resolução,Criado,Nível de segurança,Link de saída (Duplicate)|03/fev/24 5:06 PM|Concluído,Duplicado",
        "Тема,Ключ проблемы,Статус,Решение,Создано,Уровень безопасности,Исходящая связь (Duplicate)|03/фев/24 17:06|Закрыт,Дубликат",
        "要約,課題キー,ステータス,解決状況,作成日,セキュリティ レベル,外向きの課題リンク (Duplicate)|03/2月/24 5:06 午後|完了,重複",
        "概要,问题关键字,状态,解决结果,创建日期,安全级别,向外链接（Duplicate）|03/二月/24 5:06 下午|已关闭,重复",
        "요약,이슈 키,상태,해결,만듦,보안 수준,외부 이슈 링크 (Duplicate)|2024/02/03 오후 5:06|완료,중복",
        // The table lacks this name for the key.
        "Podsumowanie,Oznaczenie sprawy,Status,Rozwiązanie,Utworzono,Poziom bezpieczeństwa,Łącze (Duplicate)|03/lut/24 17:06|Gotowe,Duplikat",
    ] {
        let [header, date, duplicate] = parts(line);
        check(
            format!("{header}\na,A-1,Own,,{date},,\nb,A-2,{duplicate},,,A-1\nc,A-3,Own,,,Staff,\n"),
            "Jira",
            header,
        );
    }
}

#[test]
fn redmine_is_read_in_each_language_and_its_encoding() {
    let cases: [(&Encoding, &str); 13] = [
        (
            WINDOWS_1252,
            "Status,Priorität,Thema,Angelegt,Privat,Zugehörige Tickets|03.02.2024 17:06|Neu|Abgewiesen|Nein|Duplikat von",
        ),
        (
            WINDOWS_1252,
            "Statut,Priorité,Sujet,Créé,Privée,Demandes liées|03/02/2024 17:06|En cours|Rejeté|Non|Duplique",
        ),
        (
            WINDOWS_1252,
            "Estado,Prioridad,Asunto,Creado,Privada,Peticiones relacionadas|2024-02-03 17:06|Nueva|Cerrada|No|duplicada de",
        ),
        (
            WINDOWS_1252,
            "Situação,Prioridade,Título,Criado em,Privado,Tarefas relacionadas|03/02/2024 17:06 h|Nova|Fechada|Não|duplica",
        ),
        (
            WINDOWS_1252,
            "Stato,Priorità,Oggetto,Creato,Privato,Segnalazioni correlate|03-02-2024 17:06|Nuovo|Chiuso|No|È un duplicato di",
        ),
        (
            WINDOWS_1252,
            "Status,Prioriteit,Onderwerp,Aangemaakt op,Privé,Gerelateerde issues|03-02-2024 17:06|Nieuw|Gesloten|Nee|dupliceert",
        ),
        (
            WINDOWS_1254,
            "Durum,Öncelik,Konu,Oluşturulma,Özel,İlişkili işler|03.02.2024 17:06|Yeni|Kapatıldı|Hayır|yinelenmiş",
        ),
        (
            UTF_8,
            "Status,Priorytet,Temat,Data utworzenia,Prywatne,Powiązane zagadnienia|2024-02-03 17:06|Nowy|Odrzucony|Nie|duplikuje",
        ),
        (
            UTF_8,
            "Статус,Приоритет,Тема,Создано,Частная,Связанные задачи|03.02.2024 17:06|Новая|Закрыта|Нет|дублирует",
        ),
        (
            SHIFT_JIS,
            "ステータス,優先度,題名,作成日,プライベート,関連するチケット|2024/02/03 17:06|新規|却下|いいえ|次のチケットと重複",
        ),
        (
            EUC_KR,
            "상태,우선순위,제목,등록,비공개,연결된 일감|2024/02/03 17:06|신규|완료|아니오|다음 일감에 중복됨:",
        ),
        (GB18030, "状态,优先级,主题,创建于,私有,相关的问题|2024-02-03 17:06|新建|已关闭|否|重复"),
        (BIG5, "狀態,優先權,主旨,建立日期,私人,相關的議題清單|2024-02-03 17:06|新建立|已結束|否|已重複"),
    ];
    for (encoding, line) in cases {
        let [header, date, open, closed, no, link] = parts(line);
        let table =
            format!("#,{header}\n1,{open},,a,{date},{no},\n2,{closed},,b,,{no},{link} #1\n3,{open},,c,,x,\n");
        check(encoding.encode(&table).0, "Redmine", header);
    }
}

#[test]
fn mantis_is_read_in_each_language() {
    for line in [
        "ID,Meldungsdatum,Zusammenfassung,Sichtbarkeit,Status,Lösung,Duplikat von|öffentlich|zugewiesen,offen|erledigt,doppelt",
        "Identifiant,Date de soumission,Résumé,Visibilité,État,Résolution,Identifiant en doublon|public|affecté,ouvert|traité,doublon",
        "Номер,Создан,Тема,Видимость,Состояние,Решение,Номер дубля|публичная|назначена,открыта|закрыта,повтор",
        "ID,登録日,要約,公開設定,ステータス,解決状況,重複している課題|公開|再現済,不明|完了,二重登録",
    ] {
        let [header, public, open, duplicate] = parts(line);
        let rows = format!(
            "001,2024-02-03 17:06,a,{public},{open},000\n002,,b,{public},{duplicate},001\n003,,c,x,{open},000\n"
        );
        check(format!("{header}\n{rows}"), "Mantis", header);
    }
}

#[test]
fn a_word_for_resolved_is_fixed_only_as_a_resolution() {
    let table = "ID,Titel,Status,Lösung\n1,a,Erledigt,\n2,b,Geschlossen,Erledigt\n";
    assert_eq!(outline(&reports(table)), ["1 closed", "2 fixed"]);
}

#[test]
fn a_link_that_leads_inward_is_the_other_reports() {
    let header = "Résumé,Clé de ticket,Lien du ticket entrant (Duplicate),Champ personnalisé (Doublon)";
    assert_eq!(outline(&reports(format!("{header}\na,A-1,A-2,Oui\nb,A-2,,\n"))), ["A-1", "A-2 A-1"]);
}

#[test]
fn a_column_that_is_not_understood_may_say_what_is_private() {
    let is_clear = |table: &str, mappings: &[&str]| {
        let options = Options {
            mappings: mappings.iter().map(|it| it.parse().unwrap()).collect(),
            ..Options::default()
        };
        parse("in", table.as_bytes(), &options).unwrap().reports[0].knows(Part::Private)
    };
    let table = "ID,Titel,Geheim\n1,a,nein\n";
    assert!(!is_clear(table, &[]));
    assert!(is_clear(table, &["private=Geheim"]) && is_clear(table, &["title=Titel"]));
    assert!(is_clear("ID,Titel,Beschreibung\n1,a,b\n", &[]));
}

#[test]
fn an_unknown_language_is_told_its_columns_and_how_to_name_them() {
    let error = error("Viat\n\nTunnus;Otsikko;Yksityinen\n1;Kaatuu, aina, heti, taas;Ei\n");
    assert!(error.contains(r#""Tunnus,Otsikko,Yksityinen""#), "{error}");
    assert!(error.contains("--map title=NAME") && error.contains("--map private=NAME"), "{error}");
}
