Weir is under the Apache License 2.0, which is in LICENSE.

The folder lib/ also holds these ${dependencyMap?size} libraries, unchanged, each under its own licence. Their copyright
and licence notices are in their jars, or with their sources at the address given.
<#list dependencyMap as entry>
<#assign library = entry.getKey()/>

${library.groupId}:${library.artifactId}:${library.version}
  ${entry.getValue()?join("; ")}
<#if library.url??>
  ${library.url}
</#if>
</#list>
