// Usage: Calls calls|names ROOT LIST_OF_SOURCES KEY JAR...
// Analyses the sources, errors and all, and writes a row for each call that has a name, or for each name.

import com.intellij.openapi.util.Disposer;
import com.intellij.psi.*;
import com.intellij.psi.util.PsiTreeUtil;
import java.io.*;
import java.nio.file.*;
import java.util.*;
import java.util.stream.*;
import org.jetbrains.kotlin.cli.common.config.ContentRootsKt;
import org.jetbrains.kotlin.cli.common.messages.MessageCollector;
import org.jetbrains.kotlin.cli.jvm.compiler.*;
import org.jetbrains.kotlin.cli.jvm.config.JvmContentRootsKt;
import org.jetbrains.kotlin.config.*;
import org.jetbrains.kotlin.descriptors.*;
import org.jetbrains.kotlin.incremental.components.NoLookupLocation;
import org.jetbrains.kotlin.load.java.sources.JavaSourceElement;
import org.jetbrains.kotlin.load.java.structure.impl.JavaElementImpl;
import org.jetbrains.kotlin.psi.*;
import org.jetbrains.kotlin.resolve.*;
import org.jetbrains.kotlin.resolve.calls.model.*;
import org.jetbrains.kotlin.resolve.calls.util.CallUtilKt;
import org.jetbrains.kotlin.resolve.source.KotlinSourceElement;
import org.jetbrains.kotlin.types.*;
import org.jetbrains.kotlin.types.error.ErrorUtils;

@SuppressWarnings({"deprecation", "removal"})
public class Calls {
  static Path root;
  static BindingContext context;
  static final Map<PsiFile, int[]> newlines = new HashMap<>();
  static final Map<String, List<KtNamedDeclaration>> platformed = new HashMap<>();
  static final Map<String, Set<PsiFile>> declaredIn = new HashMap<>();

  public static void main(String[] arguments) throws IOException {
    root = Path.of(arguments[1]);
    var environment = environment(Files.readAllLines(Path.of(arguments[2])), arguments);
    var files = environment.getSourceFiles();
    var project = environment.getProject();
    context = TopDownAnalyzerFacadeForJVM.analyzeFilesWithJavaIntegration(
        project, files, new NoScopeRecordCliBindingTrace(project), environment.getConfiguration(),
        environment::createPackagePartProvider).getBindingContext();
    for (var file : files) {
      for (var each : PsiTreeUtil.findChildrenOfType(file, KtNamedDeclaration.class)) {
        if (isPlatformed(each)) platformed.computeIfAbsent(identity(each), k -> new ArrayList<>()).add(each);
        else if (each.getParent() == file && !each.hasModifier(org.jetbrains.kotlin.lexer.KtTokens.PRIVATE_KEYWORD)) {
          declaredIn.computeIfAbsent(identity(each), k -> new HashSet<>()).add(file);
        }
      }
    }
    try (var out = new PrintWriter(arguments[3], "UTF-8")) {
      for (var file : files) {
        for (var element : PsiTreeUtil.findChildrenOfType(file, KtElement.class)) {
          var row = arguments[0].equals("names") ? nameRow(element) : callRow(element);
          if (row != null) out.println(row);
        }
      }
    }
    System.exit(0);
  }

  static KotlinCoreEnvironment environment(List<String> paths, String[] arguments) {
    var settings = new CompilerConfiguration();
    settings.put(CommonConfigurationKeys.MODULE_NAME, "main");
    settings.put(CommonConfigurationKeys.MESSAGE_COLLECTOR_KEY, MessageCollector.Companion.getNONE());
    settings.put(JVMConfigurationKeys.JDK_HOME, new File(System.getProperty("java.home")));
    settings.put(CommonConfigurationKeys.LANGUAGE_VERSION_SETTINGS, new LanguageVersionSettingsImpl(
        LanguageVersion.KOTLIN_1_9, ApiVersion.LATEST_STABLE,
        Map.of(AnalysisFlags.getSkipMetadataVersionCheck(), true),
        Map.of(LanguageFeature.MultiPlatformProjects, LanguageFeature.State.ENABLED)));
    for (int i = 4; i < arguments.length; i++) JvmContentRootsKt.addJvmClasspathRoot(settings, new File(arguments[i]));
    for (var path : paths) {
      var file = root.resolve(path);
      if (path.endsWith(".kt")) ContentRootsKt.addKotlinSourceRoot(settings, file.toString(), path.contains("common"), null);
      else if (!path.endsWith("module-info.java")) JvmContentRootsKt.addJavaSourceRoot(settings, file.toFile());
    }
    return KotlinCoreEnvironment.createForProduction(Disposer.newDisposable(), settings, EnvironmentConfigFiles.JVM_CONFIG_FILES);
  }

  /** The name of a call, an infix call, a superclass's constructor, or `this(...)` and `super(...)`. */
  static KtExpression calleeOf(KtElement element) {
    if (element instanceof KtCallExpression call && call.getCalleeExpression() instanceof KtNameReferenceExpression name) return name;
    if (element instanceof KtBinaryExpression infix && infix.getOperationReference().getOperationSignTokenType() == null) return infix.getOperationReference();
    if (element.getParent() instanceof KtInitializerList) return null; // an enum entry names nothing
    if (element instanceof KtSuperTypeCallEntry entry) return entry.getCalleeExpression().getConstructorReferenceExpression();
    if (element instanceof KtConstructorDelegationCall call && !call.isImplicit()) return call.getCalleeExpression();
    return null;
  }

  static String callRow(KtElement call) {
    var name = calleeOf(call);
    if (name == null) return null;
    var resolved = CallUtilKt.getResolvedCall(call, context);
    var status = "unknown";
    List<PsiElement> targets = new ArrayList<>();
    if (resolved instanceof VariableAsFunctionResolvedCall through) {
      status = "indirect";
      targets.addAll(declarations(through.getVariableCall().getResultingDescriptor()));
      targets.addAll(declarations(through.getFunctionCall().getResultingDescriptor()));
    } else if (resolved != null && isSure(resolved)) {
      targets.addAll(declarations(resolved.getResultingDescriptor()));
      status = targets.isEmpty() ? "external" : "internal";
    }
    if (targets.stream().anyMatch(Calls::hasNamesake)) {
      status = "unknown";
      targets.clear();
    }
    var whole = call.getParent() instanceof KtQualifiedExpression chain && chain.getSelectorExpression() == call ? chain : call;
    var file = call.getContainingFile();
    return "{\"file\":%s,\"name\":%s,\"line\":%d,\"start_line\":%d,\"status\":\"%s\",\"targets\":[%s]}".formatted(
        quote(path(file)), quote(name.getText().replace("`", "")), line(file, name.getTextOffset()),
        line(file, whole.getTextRange().getStartOffset()), status,
        targets.stream().distinct().map(Calls::target).collect(Collectors.joining(",")));
  }

  /** A row of a key of names. A package has none, and nor has a name that the compiler is unsure of. */
  static String nameRow(KtElement element) {
    if (!(element instanceof KtSimpleNameExpression name) || name.getIdentifier() == null || name instanceof KtLabelReferenceExpression) return null;
    if (name instanceof KtEnumEntrySuperclassReferenceExpression) return null; // nothing is written there
    var meanings = meanings(name);
    if (meanings.isEmpty() || meanings.stream().anyMatch(each -> ErrorUtils.isError(each) || each instanceof PackageViewDescriptor)) return null;
    var targets = meanings.stream().flatMap(each -> declarations(each).stream()).distinct().toList();
    if (targets.stream().anyMatch(Calls::hasNamesake)) return null;
    boolean isBackingField = meanings.get(0) instanceof org.jetbrains.kotlin.descriptors.impl.SyntheticFieldDescriptor;
    var file = name.getContainingFile();
    return "[%s,%d,%s,%b,[%s]]".formatted(
        quote(path(file)), line(file, name.getTextOffset()), quote(name.getReferencedName()),
        !isBackingField && targets.stream().anyMatch(Calls::isMember),
        targets.stream().map(each -> "[%s,%d]".formatted(quote(path(each.getContainingFile())), line(each.getContainingFile(), each.getTextOffset())))
            .collect(Collectors.joining(",")));
  }

  static List<DeclarationDescriptor> meanings(KtSimpleNameExpression name) {
    var ofCompanion = context.get(BindingContext.SHORT_REFERENCE_TO_COMPANION_OBJECT, name);
    if (ofCompanion != null) return List.of(ofCompanion);
    var call = CallUtilKt.getResolvedCall(name, context);
    if (call instanceof VariableAsFunctionResolvedCall through) call = through.getVariableCall();
    if (call != null && !isSure(call)) return List.of();
    var target = call != null ? call.getResultingDescriptor() : context.get(BindingContext.REFERENCE_TARGET, name);
    if (target instanceof org.jetbrains.kotlin.resolve.calls.util.FakeCallableDescriptorForObject object) return List.of(object.getReferencedDescriptor());
    if (target instanceof org.jetbrains.kotlin.descriptors.impl.TypeAliasConstructorDescriptor alias) return List.of(alias, alias.getTypeAliasDescriptor());
    var entry = PsiTreeUtil.getParentOfType(name, KtConstructorCalleeExpression.class);
    if (target != null && entry != null && entry.getConstructorReferenceExpression() == name) {
      var constructor = CallUtilKt.getResolvedCall(entry, context);
      if (constructor != null && isSure(constructor)) return List.of(target, constructor.getResultingDescriptor());
    }
    if (target != null) return List.of(target);
    // An import names all the overloads. Elsewhere, several targets mean an error.
    var overloads = context.get(BindingContext.AMBIGUOUS_REFERENCE_TARGET, name);
    return overloads == null || PsiTreeUtil.getParentOfType(name, KtImportDirective.class) == null ? List.of() : List.copyOf(overloads);
  }

  /** Whether it is declared at the top level, or as a member of a type that is not local. */
  static boolean isMember(PsiElement element) {
    if (element instanceof KtTypeParameter || element instanceof KtParameter parameter && !parameter.hasValOrVar()) return false;
    return element instanceof KtDeclaration declaration ? !KtPsiUtil.isLocal(declaration) : element instanceof PsiMember;
  }

  /** A missing type fits anything, so an overload chosen by one is unreliable. */
  static boolean isSure(ResolvedCall<?> call) {
    var callee = call.getResultingDescriptor();
    if (ErrorUtils.isError(callee) || !call.getStatus().possibleTransformToSuccess()) return false;
    for (var given : call.getValueArguments().entrySet()) {
      boolean isMissing = KotlinTypeKt.isError(given.getKey().getOriginal().getType());
      if (isMissing && !given.getValue().getArguments().isEmpty() && isOverloaded(callee.getOriginal())) return false;
    }
    var receiver = call.getExtensionReceiver();
    return receiver == null || !(KotlinTypeKt.isError(receiver.getType())
        || KotlinTypeKt.isError(callee.getOriginal().getExtensionReceiverParameter().getType()));
  }

  static boolean isOverloaded(CallableDescriptor callee) {
    if (callee instanceof ConstructorDescriptor constructor) return constructor.getConstructedClass().getConstructors().size() > 1;
    var owner = callee.getContainingDeclaration();
    var scope = owner instanceof ClassDescriptor type ? type.getUnsubstitutedMemberScope()
        : owner instanceof PackageFragmentDescriptor fragment ? fragment.getMemberScope() : null;
    return scope != null && scope.getContributedFunctions(callee.getName(), NoLookupLocation.FROM_TEST).size() > 1;
  }

  /** Two modules may declare one name. Taken as one module, they get an arbitrary answer. */
  static boolean hasNamesake(PsiElement element) {
    while (element.getParent() != null && !(element.getParent() instanceof PsiFile)) element = element.getParent();
    return element instanceof KtNamedDeclaration top && declaredIn.getOrDefault(identity(top), Set.of()).size() > 1;
  }

  /** Where the repository declares something: nowhere if it is a library's or the compiler's. */
  static List<PsiElement> declarations(DeclarationDescriptor descriptor) {
    descriptor = descriptor.getOriginal();
    List<PsiElement> found = new ArrayList<>();
    if (descriptor instanceof org.jetbrains.kotlin.descriptors.impl.TypeAliasConstructorDescriptor alias) {
      return declarations(alias.getUnderlyingConstructorDescriptor());
    }
    if (descriptor instanceof ImportedFromObjectCallableDescriptor<?> imported) return declarations(imported.getCallableFromObject());
    if (descriptor instanceof org.jetbrains.kotlin.descriptors.synthetic.SyntheticMemberDescriptor<?> synthetic) {
      return declarations(synthetic.getBaseDescriptorForSynthetic());
    }
    if (descriptor instanceof CallableMemberDescriptor member && member.getKind() != CallableMemberDescriptor.Kind.DECLARATION) {
      for (var above : member.getOverriddenDescriptors()) found.addAll(declarations(above));
      if (!(descriptor instanceof ConstructorDescriptor)) return found;
    }
    if (descriptor instanceof ConstructorDescriptor constructor) found.addAll(declarations(constructor.getConstructedClass()));
    var source = descriptor instanceof DeclarationDescriptorWithSource each ? each.getSource() : null;
    PsiElement element = source instanceof KotlinSourceElement kotlin ? kotlin.getPsi()
        : source instanceof JavaSourceElement java && java.getJavaElement() instanceof JavaElementImpl<?> impl ? impl.getPsi() : null;
    if (element == null || !Path.of(element.getContainingFile().getVirtualFile().getPath()).startsWith(root)) return found;
    found.add(element);
    if (element instanceof KtNamedDeclaration named && isPlatformed(named)) found.addAll(platformed.get(identity(named)));
    return found;
  }

  /** An `expect` declaration and its `actual` are equivalent answers. */
  static boolean isPlatformed(KtNamedDeclaration declaration) {
    for (KtDeclaration each = declaration; each != null; each = PsiTreeUtil.getParentOfType(each, KtClassOrObject.class)) {
      if (each.hasModifier(org.jetbrains.kotlin.lexer.KtTokens.EXPECT_KEYWORD)) return true;
    }
    return declaration.hasModifier(org.jetbrains.kotlin.lexer.KtTokens.ACTUAL_KEYWORD);
  }

  static String identity(KtNamedDeclaration declaration) {
    if (!(declaration instanceof KtCallableDeclaration callable)) return String.valueOf(declaration.getFqName());
    var types = Stream.concat(Stream.of(callable.getReceiverTypeReference()),
        callable.getValueParameters().stream().map(KtParameter::getTypeReference));
    var owner = PsiTreeUtil.getParentOfType(declaration, KtClassOrObject.class);
    return (owner == null ? declaration.getContainingKtFile().getPackageFqName() : owner.getFqName())
        + "." + declaration.getName() + types.map(type -> type == null ? "" : type.getText()).toList();
  }

  static String target(PsiElement element) {
    var file = element.getContainingFile();
    var name = element instanceof PsiNamedElement named && named.getName() != null ? named.getName() : "";
    int line = line(file, element.getTextOffset());
    return "{\"file\":%s,\"name\":%s,\"line\":%d,\"start_line\":%d}".formatted(quote(path(file)), quote(name), line, line);
  }

  static int line(PsiFile file, int offset) {
    var ends = newlines.computeIfAbsent(file, each -> {
      var text = each.getText();
      return IntStream.range(0, text.length()).filter(i -> text.charAt(i) == '\n').toArray();
    });
    int at = Arrays.binarySearch(ends, offset);
    return (at < 0 ? -at - 1 : at) + 1;
  }

  static String path(PsiFile file) {
    return root.relativize(Path.of(file.getVirtualFile().getPath())).toString().replace(File.separatorChar, '/');
  }

  static String quote(String text) {
    return text.chars().mapToObj(c -> c < ' ' || c == '"' || c == '\\' ? "\\u%04x".formatted(c) : String.valueOf((char) c))
        .collect(Collectors.joining("", "\"", "\""));
  }
}
